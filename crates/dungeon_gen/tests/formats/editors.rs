//! Rooms from Tiled and LDtk.

use std::{fs, io, path::Path};

use dungeon_gen::{Recipe, Symbol, picture, steps::Vault};
use proptest::prelude::*;

const TMX: &str = include_str!("samples/den.tmx");
const LDTK: &str = include_str!("samples/rooms.ldtk");

fn sample(path: &Path) -> io::Result<Vec<u8>> {
    fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/formats/samples")
            .join(path),
    )
}

/// With `text` in place of the vault's own file.
fn load(vault: &Vault, text: &str) -> Result<Vec<Vault>, String> {
    let read = |path: &Path| {
        if path.extension().unwrap() == "tsx" {
            sample(path)
        } else {
            Ok(text.into())
        }
    };
    vault.load(read).map_err(|error| error.to_string())
}

#[test]
fn a_tiled_map_gives_walls_doors_and_tagged_markers() {
    for text in crate::resaved(TMX).iter().take(5) {
        let den = load(&Vault::in_file("den.tmx"), text).unwrap().remove(0);
        assert_eq!(
            (&*den.name, &*den.drawing),
            ("den", "#######\n#..b..#\n#.a.~.#\n#.#..G#\n##++###")
        );
        assert_eq!(
            den.markers,
            [('a', "ogre".into()), ('b', "wall torch".into())].into()
        );
    }
}

#[test]
fn names_that_mean_nothing_are_listed_and_can_be_explained() {
    let text = TMX
        .replace("OuterWalls", "Rocks")
        .replace("0,1,1,3", "0,1,1,1")
        .replace(" visible=\"0\"", "");
    let mut vault = Vault::in_file("den.tmx");
    let error = load(&vault, &text).unwrap_err();
    assert!(
        error.starts_with("den.tmx: `den` has no wall") && error.contains("Paving, Rocks"),
        "{error}"
    );
    vault.names.insert("Rocks".into(), Symbol::Wall);
    assert!(
        load(&vault, &text).unwrap()[0]
            .drawing
            .ends_with("#....G#\n##++###")
    );
    assert!(
        load(&vault, &text.replace("orthogonal", "isometric"))
            .unwrap_err()
            .contains("orthogonal")
    );
    assert!(
        load(&vault, &text.replace("width=\"32\"", "width=\"1e30\""))
            .unwrap_err()
            .contains("256 tiles a side")
    );
}

#[test]
fn an_ldtk_project_gives_its_levels() {
    let rooms = Vault::in_file("rooms.ldtk").load(sample).unwrap();
    let seen: Vec<_> = rooms
        .iter()
        .map(|room| (&*room.name, &*room.drawing))
        .collect();
    assert_eq!(
        seen,
        [
            ("Cell", "##+##\n#.a.#\n#..~#\n#####"),
            ("Nook", "####\n#..+\n####")
        ]
    );
    assert_eq!(rooms[0].markers[&'a'], "Chest");
    assert_eq!(
        Vault::in_file("rooms.ldtk#Nook").load(sample).unwrap(),
        rooms[1..]
    );
    assert!(
        load(&Vault::in_file("rooms.ldtk#Nok"), LDTK)
            .unwrap_err()
            .contains("[Cell, Nook]")
    );
}

#[test]
fn a_recipe_names_files_and_holds_their_rooms_once_loaded() {
    let file = r#"(size: (40, 30), steps: [plan(
        rooms: [(name: "hall"), (name: "boss", templates: ["den"]), (name: "side", templates: ["any"])],
        links: [(from: "hall", to: "boss"), (from: "hall", to: "side")],
        templates: [(file: "den.tmx"), (name: "any", file: "rooms.ldtk")],
    )])"#;
    let mut recipe = Recipe::from_ron(file).unwrap();
    assert_eq!(
        Recipe::from_ron(&recipe.to_ron().unwrap()).as_ref(),
        Ok(&recipe)
    );
    assert!(
        recipe
            .generate(0)
            .unwrap_err()
            .to_string()
            .contains("load_files")
    );
    let missing = recipe
        .load_files(|_| Err(io::ErrorKind::NotFound.into()))
        .unwrap_err();
    assert!(missing.to_string().starts_with("den.tmx: "));
    recipe.load_files(sample).unwrap();
    let recipe = Recipe::from_ron(&recipe.to_ron().unwrap()).unwrap();
    let maps: Vec<_> = (0..20).map(|seed| recipe.generate(seed).unwrap()).collect();
    assert!(maps.iter().all(|map| map.rooms()[1].contains(map.goal())));
    assert!(
        [2, 3]
            .iter()
            .all(|&count| maps.iter().any(|map| map.spawns().len() == count))
    );
}

#[test]
fn our_own_export_can_be_edited_and_read_back() {
    let (map, mut tmx) = (
        "##+###\n#S.~G#\n#....#\n######"
            .parse::<dungeon_gen::Map>()
            .unwrap(),
        Vec::new(),
    );
    picture::write_tmx(&mut tmx, &map, 0, Default::default(), "a.png").unwrap();
    let room = Vault::in_file("a.tmx").load(|_| Ok(tmx.clone())).unwrap();
    assert_eq!(room[0].drawing, map.to_string());
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 500, ..crate::seeded() })]

    #[test]
    fn damaged_files_give_sound_rooms_or_errors(tmx in crate::damaged(TMX), ldtk in crate::damaged(LDTK)) {
        for (name, text) in [("den.tmx", tmx), ("rooms.ldtk", ldtk)] {
            if let Ok(rooms) = load(&Vault::in_file(name), &text) {
                let vaults = dungeon_gen::steps::Vaults::new(rooms);
                prop_assert!(Recipe::cave().with_size(300, 300).with_step(vaults).generate(0).is_ok());
            }
        }
    }
}
