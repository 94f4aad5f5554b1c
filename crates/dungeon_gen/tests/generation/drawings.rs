//! Drawings as people have them, as vaults, as maps and as the start of a recipe.

use dungeon_gen::{IVec2, Legend, Map, Pockets, Recipe, Symbol, Tile, steps::*};

use crate::checker::{assert_valid, open_tiles, valid};

/// The vault's rectangle on a map that is otherwise open, top row first.
fn stamped(vault: Vault) -> Result<String, String> {
    let vaults = Vaults {
        rotate: false,
        mirror: false,
        ..Vaults::new([vault])
    };
    let recipe = Recipe::new(40, 30)
        .with_step(Noise { wall: 0.0 })
        .with_step(vaults);
    let map = recipe.generate(1).map_err(|error| error.to_string())?;
    assert_valid(&map, &recipe);
    let room = &map.rooms()[0];
    let glyph = |pos| match map.get(pos).unwrap() {
        Tile::Wall => '#',
        Tile::Water => '~',
        Tile::Door => '+',
        _ if map.spawns().iter().any(|spawn| spawn.pos == pos) => '$',
        _ if room.contains(pos) => '.',
        _ => ' ',
    };
    let (min, max) = (room.bounds.min, room.bounds.max);
    let row = |y| {
        (min.x..max.x)
            .map(|x| glyph(IVec2::new(x, y)))
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    Ok((min.y..max.y).rev().map(row).collect::<Vec<_>>().join("\n"))
}

fn vault(drawing: &str) -> Vault {
    Vault::new("v", drawing).with_marker('$', "gold")
}

#[test]
fn spaces_and_short_rows_are_outside_and_only_common_indentation_goes() {
    let round = "  #+#\n ##.##\n##...##\n ##.##\n  ###";
    for drawing in [
        round.to_owned(),
        format!("\n\t{}  \r\n", round.replace('\n', " \r\n\t")),
    ] {
        assert_eq!(stamped(vault(&drawing)).unwrap(), round);
    }
    assert_eq!(
        stamped(vault("##+##\n#...#\n#. .#\n#####")).unwrap(),
        "##+##\n#...#\n#.#.#\n#####"
    );
    let map: Map = "  #####\n###S.G#\n#.....#\n#######".parse().unwrap();
    assert_eq!(map.to_string(), "#######\n###S.G#\n#.....#\n#######");
}

#[test]
fn a_slant_that_may_be_an_accident_is_asked_about() {
    let error = stamped(vault("#+###\n #...#\n  #...#\n   #####")).unwrap_err();
    assert!(
        error.contains("line 2, column 1") && error.contains("indentation"),
        "{error}"
    );
    let drawn = vault("##+##\n_#...#\n__#...#\n___####").with_symbol('_', Symbol::Outside);
    assert_eq!(stamped(drawn).unwrap(), "##+##\n #...#\n  #...#\n   ####");
    for slip in [
        "#+#\n    #.#\n    ###",
        "\n  #+#\n   #.#\n  ###",
        "\t#+#\n    #.#\n  ###",
    ] {
        assert_eq!(stamped(vault(slip)).unwrap(), "#+#\n#.#\n###");
    }

    // A map that is one only if it is straight, one only as a slant, and one either way.
    assert_eq!("\nS##\n .##\n  G##".parse::<Map>().unwrap().size().x, 3);
    assert_eq!("\n##S\n #.#\n  G##".parse::<Map>().unwrap().size().x, 5);
    assert!(
        "\nS..\n ...\n  ..G"
            .parse::<Map>()
            .unwrap_err()
            .to_string()
            .contains("indentation")
    );
}

#[test]
fn a_legend_says_what_characters_are_and_the_advice_offers_it() {
    let foreign = vault("xDxxx\nx,w,x\nx,,,x\n_xxx_");
    let error = stamped(foreign.clone()).unwrap_err();
    assert!(
        error.contains("'x' is not a tile (nor ',', 'D', '_', 'w'); say in `legend`"),
        "{error}"
    );
    let legend = [
        ('x', Symbol::Wall),
        (',', Symbol::Floor),
        ('w', Symbol::Water),
        ('D', Symbol::Door),
        ('_', Symbol::Outside),
    ];
    let legend = Legend::from(legend);
    assert_eq!(
        stamped(Vault {
            legend: legend.clone(),
            ..foreign
        })
        .unwrap(),
        "#+###\n#.~.#\n#...#\n ###"
    );
    assert_eq!(
        Map::from_text("SD,Gwx_", &legend, None)
            .unwrap()
            .to_string(),
        "S+.G~##"
    );
    assert_eq!(
        Map::from_text(
            "█S·G",
            &[('█', Symbol::Wall), ('·', Symbol::Floor)].into(),
            None
        )
        .unwrap()
        .to_string(),
        "#S.G"
    );
}

#[test]
fn pockets_are_offered_connected_or_filled() {
    let sealed = vault("###+###\n#.....#\n#.###.#\n#.#$#.#\n#.###.#\n#######");
    let error = stamped(sealed.clone()).unwrap_err();
    assert!(
        error.contains("line 4, column 4") && error.contains("`pockets`"),
        "{error}"
    );
    let connected = stamped(sealed.clone().with_pockets(Pockets::Connect)).unwrap();
    assert_eq!(
        (
            connected.matches('.').count(),
            connected.matches('$').count()
        ),
        (12, 1)
    );
    assert_eq!(
        stamped(sealed.with_pockets(Pockets::Fill))
            .unwrap()
            .lines()
            .nth(3),
        Some("#.###.#")
    );

    let shut = vault("#######\n#######\n##...##\n#######\n#######");
    assert!(stamped(shut.clone()).unwrap_err().contains("`pockets`"));
    assert_eq!(
        stamped(shut.with_pockets(Pockets::Connect))
            .unwrap()
            .matches('+')
            .count(),
        1
    );

    assert!(
        stamped(vault("#+##\n#.##\n##.#\n####"))
            .unwrap_err()
            .contains("line 3, column 3: this tile touches the rest only diagonally")
    );
    let map = |pockets| {
        Map::from_text("S.G##..", &Legend::new(), Some(pockets))
            .unwrap()
            .to_string()
    };
    assert_eq!(
        [Pockets::Connect, Pockets::Fill].map(map),
        ["S.G....", "S.G####"]
    );
}

#[test]
fn a_hand_made_map_is_connected_locked_and_peopled() {
    let file = r#"(steps: [
        drawing(drawing: "
            xxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
            xS.......xxx.......xxx.......x
            x........xxx...o...xxx.......x
            x........xxx.......xxx......Gx
            xxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
        ", legend: {'x': wall}, markers: {"o": "ogre"}),
        connect, locks, spawns(tag: "rat", amount: count(4)),
    ])"#;
    let recipe = Recipe::from_ron(file).unwrap();
    assert_eq!(
        Recipe::from_ron(&recipe.to_ron().unwrap()).as_ref(),
        Ok(&recipe)
    );
    for (seed, floor) in [(0, 0), (1, 0), (1, 4)] {
        let map = recipe.generate_floor(seed, floor).unwrap();
        assert_valid(&map, &recipe);
        assert_eq!(
            (map.size().x, map.start(), map.goal()),
            (30, IVec2::new(1, 3), IVec2::new(28, 1))
        );
        assert_eq!(
            (
                map.locks().len(),
                map.spawns().len(),
                open_tiles(&map).count()
            ),
            (1, 5, 72)
        );
    }
    assert!(
        recipe
            .with_size(20, 20)
            .generate(0)
            .unwrap_err()
            .to_string()
            .contains("use 30x5 or more")
    );

    let filled = Drawing::new("..#....").with_pockets(Pockets::Fill);
    assert_eq!(
        open_tiles(&valid(&Recipe::new(7, 1).with_step(filled), 0)).count(),
        4
    );
}

#[test]
fn any_scrawl_is_a_sound_vault_once_its_pockets_are_connected() {
    let mut stamps = 0;
    for seed in 0..1500 {
        let mut rng = dungeon_gen::Rng::new(seed);
        let row = |rng: &mut dungeon_gen::Rng| {
            (0..rng.between(1, 9))
                .map(|_| ['#', '#', '.', '.', '_', '~', '+', '$'][rng.below(8)])
                .collect::<String>()
        };
        let rows: Vec<_> = (0..rng.between(1, 7)).map(|_| row(&mut rng)).collect();
        let scrawl = vault(&rows.join("\n"))
            .with_symbol('_', Symbol::Outside)
            .with_pockets(Pockets::Connect);
        match stamped(scrawl) {
            Ok(found) => {
                assert_eq!(
                    found.matches('$').count(),
                    rows.concat().matches('$').count()
                );
                stamps += 1;
            }
            Err(error) => assert!(
                !rows.concat().contains(['.', '+', '$']),
                "{rows:#?}: {error}"
            ),
        }
    }
    assert!(stamps > 1400);
}
