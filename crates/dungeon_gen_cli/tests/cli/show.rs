use std::fs::File;

use crate::Folder;

#[test]
fn a_typed_map_is_checked_and_tidied() {
    let folder = Folder::new();
    let mut show = folder.run("show -");
    let show = show.write_stdin("\u{feff}\r\n  S.a \r\n  #AG");
    show.assert().success().stdout("S.a\n#AG\n");
    folder.write("a.txt", "S#\n#G");
    folder.fails(
        "show a.txt",
        1,
        "a.txt: line 2, column 2: this tile touches the rest only diagonally",
    );
}

#[test]
fn a_saved_map_converts_to_what_make_would_have_written() {
    let folder = Folder::new();
    let make = "make accretion --locks 2 --size 40x30 --seed 3";
    folder.ok(&format!("{make} -o saved.json"));
    for name in ["a.txt", "a.json", "a.png", "a.tmx"] {
        folder.ok(&format!("{make} -o {name}"));
        let made = folder.read(name);
        folder.write(name, "");
        folder.ok(&format!("show saved.json -o {name}"));
        assert!(folder.read(name) == made, "{name}");
    }
}

#[test]
fn what_is_no_map_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.ok("make maze --seed 1 --count 2 -o two.txt");
    folder.write("a.json", "// a comment\n{}");
    folder.write("utf16.txt", b"\xff\xfeS\0G\0");
    let huge = File::create(folder.path("huge")).unwrap();
    huge.set_len(300 << 20).unwrap();
    folder.write(
        "a.tmx",
        "<?xml version=\"1.0\"?>\n<map tiledversion=\"1.11\"></map>",
    );
    folder.write(
        "a.ldtk",
        r#"{"__header__": {"fileType": "LDtk Project JSON"}}"#,
    );
    folder.fails("show a.tmx", 1, "Tiled");
    folder.fails("show a.ldtk", 1, "LDtk project");
    folder.fails(
        "show two.txt",
        1,
        "a blank line ends the drawing, but more follows",
    );
    folder.fails("show a.json", 1, "line 1, column 1: expected value");
    folder.fails("show utf16.txt", 1, "not UTF-8");
    folder.fails("show huge", 1, "limit of 256 MiB");
    folder.fails("make huge", 1, "limit of 1 MiB");
    folder.fails("show a.ron", 1, "use `make`");
    folder.fails("show two.txt -o a.gif", 2, "use `make`");
}

#[test]
fn the_list_that_make_writes_is_shown_as_make_would() {
    let folder = Folder::new();
    let make = "make rooms --size 30x20 --seed 1 --count 2 --floors 2";
    folder.ok(&format!("{make} -o all.json"));
    for format in ["text", "json"] {
        assert_eq!(
            folder.ok(&format!("show all.json --format {format}")),
            folder.ok(&format!("{make} --format {format}"))
        );
    }
    folder.ok("show all.json -o {seed}-{floor}.png");
    assert_eq!(folder.names().len(), 5);
}

#[test]
fn a_legend_and_pockets_are_offered_and_obeyed() {
    let folder = Folder::new();
    folder.write("a.txt", "xS,Gx,w");
    folder.fails("show a.txt", 1, "--legend");
    let show = "show a.txt --legend x=wall,,=floor --legend w=water";
    folder.fails(show, 1, "--pockets");
    assert_eq!(folder.ok(&format!("{show} --pockets fill")), "#S.G##~\n");
    assert_eq!(folder.ok(&format!("{show} --pockets connect")), "#S.G..~\n");
    folder.fails("show a.txt --legend x=lava", 2, "x=wall");
}
