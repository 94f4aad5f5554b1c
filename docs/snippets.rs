//! Makes `cargo test` compile the Rust blocks of the manual.

/// Its recipe gives a level on every seed.
///
/// ```
/// let readme = std::fs::read_to_string("README.md").unwrap();
/// let ron = readme.split("```").find_map(|block| block.strip_prefix("ron")).unwrap();
/// let recipe = dungeon_gen::Recipe::from_ron(ron).unwrap();
/// for seed in 0..100 {
///     assert_eq!(recipe.generate(seed).unwrap().rooms().len(), 6);
/// }
/// ```
///
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("recipes.md")]
mod recipes {}

#[cfg(doctest)]
#[doc = include_str!("terrain.md")]
mod terrain {}

#[cfg(doctest)]
#[doc = include_str!("endless.md")]
mod endless {}

#[cfg(doctest)]
#[doc = include_str!("queries.md")]
mod queries {}

#[cfg(doctest)]
#[doc = include_str!("runs.md")]
mod runs {}

/// The tutorial's blocks compile only together, so they are held to be the example that does.
///
/// ```
/// let read = |file| std::fs::read_to_string(file).unwrap().replace('\r', "");
/// let (manual, example) = (read("docs/tutorial.md"), read("examples/tutorial.rs"));
/// let blocks = manual.split("```rust\n").skip(1);
/// let blocks: Vec<_> = blocks.map(|rest| rest.split("```").next().unwrap()).collect();
/// let list = "(level, hero, fights, quest, saving)";
/// assert!(manual.contains(list));
/// let program = blocks.join("\n").replace("add_plugins(())", &format!("add_plugins({list})"));
/// assert_eq!(program, example.split_once("\n\n").unwrap().1);
/// ```
///
#[cfg(doctest)]
#[doc = concat!("```no_run\n", include_str!("../examples/tutorial.rs"), "```")]
mod tutorial {}
