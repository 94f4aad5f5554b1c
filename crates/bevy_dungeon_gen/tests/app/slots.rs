//! When a save is written, and that none is lost.

use std::{fs, io, path::Path, time::Duration};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_dungeon_gen::prelude::*;

use crate::game::{Game, keep};

fn write(slot: &mut SaveSlot, text: impl ToString) {
    let bytes = text.to_string().into_bytes();
    slot.write(|| io::Result::Ok(bytes));
}

fn number(slot: &SaveSlot) -> Result<Option<u32>, SaveError> {
    slot.read(|bytes| String::from_utf8_lossy(bytes).parse())
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[derive(Resource, Default)]
struct Seen {
    due: u32,
    failed: Vec<String>,
}

/// A game that saves its run when that is due. Each frame takes a tenth of a second.
fn saving(file: &Path) -> Game {
    let mut game = Game::new(Dungeon::new(keep()));
    let save =
        |_: On<SaveDue>, dungeons: Dungeons, mut slot: ResMut<SaveSlot>, mut seen: ResMut<Seen>| {
            let run = dungeons.save(dungeons.single().unwrap().root()).unwrap();
            slot.write(move || serde_json::to_vec(&run));
            seen.due += 1;
        };
    game.app
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            100,
        )))
        .insert_resource(SaveSlot::file(file))
        .init_resource::<Seen>()
        .add_observer(save)
        .add_observer(|failed: On<SaveFailed>, mut seen: ResMut<Seen>| {
            seen.failed.push(failed.0.to_string())
        });
    game
}

/// How many saves are due in `frames` frames, each of which begins with `ask`.
fn due(game: &mut Game, frames: u32, ask: fn(&mut SaveSlot)) -> u32 {
    for _ in 0..frames {
        ask(&mut game.world().resource_mut());
        game.app.update();
    }
    std::mem::take(&mut game.world().resource_mut::<Seen>().due)
}

#[test]
fn a_save_is_due_after_a_pause_or_five_busy_seconds_or_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = saving(&folder.path().join("run"));
    assert_eq!(due(&mut game, 60, |_| {}), 0);
    assert_eq!(due(&mut game, 20, SaveSlot::save_soon), 0);
    assert_eq!(
        [2, 1, 60].map(|frames| due(&mut game, frames, |_| {})),
        [0, 1, 0]
    );
    assert_eq!(due(&mut game, 110, SaveSlot::save_soon), 2);
    assert_eq!(due(&mut game, 1, SaveSlot::save_now), 1);
    assert_eq!(due(&mut game, 60, |_| {}), 0);
}

#[test]
fn an_exit_at_the_last_moment_saves_floors_and_fog_or_an_endless_world() {
    for is_endless in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("new/run.json");
        let mut game = saving(&file);
        game.descend();
        if is_endless {
            game.set((Dungeon::new(Recipe::cave()), DungeonEndless));
            game.next_level();
            game.look_from(game.map().start());
            game.edit(3, 4, Tile::Water);
        } else {
            game.play_a_little();
        }
        let exit = |mut exits: MessageWriter<AppExit>| _ = exits.write(AppExit::Success);
        game.app.add_systems(Last, exit).update();

        let run = SaveSlot::file(&file).read(|json| serde_json::from_slice::<SavedRun>(json));
        let mut loaded = Game::new((run.unwrap().unwrap(), DungeonFog::default()));
        assert_eq!(loaded.state(), game.state());
    }
}

#[test]
fn the_last_write_wins_and_dropping_the_slot_finishes_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run");
    let mut slot = SaveSlot::file(&file);
    assert_eq!(number(&slot).unwrap(), None);
    (0..500).for_each(|n| write(&mut slot, n));
    assert_eq!(number(&slot).unwrap(), Some(499));
    (500..1000).for_each(|n| write(&mut slot, n));
    drop(slot);
    assert_eq!(fs::read_to_string(file).unwrap(), "999");
    assert_eq!(names(folder.path()), ["run"]);
}

#[test]
fn a_damaged_save_is_copied_once_before_it_is_replaced_or_else_stays() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run");
    let replace = |damaged| {
        fs::write(&file, damaged).unwrap();
        let mut slot = SaveSlot::file(&file);
        assert!(
            number(&slot)
                .unwrap_err()
                .to_string()
                .contains("invalid digit")
        );
        write(&mut slot, 7);
        number(&slot).ok()
    };
    assert_eq!(["a", "b", "a"].map(replace), [Some(Some(7)); 3]);
    assert_eq!(
        names(folder.path()),
        ["run", "run.damaged-1", "run.damaged-2"]
    );
    assert_eq!(fs::read(folder.path().join("run.damaged-2")).unwrap(), b"b");

    fs::create_dir(folder.path().join("run.damaged-3")).unwrap();
    assert_eq!(replace("c"), None);
    assert_eq!(fs::read(&file).unwrap(), b"c");
}

#[test]
fn failures_in_a_row_are_told_once() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run");
    let mut game = saving(&file);
    let mut failures_after_saving = || {
        for _ in 0..3 {
            due(&mut game, 1, SaveSlot::save_now);
            // Reading waits for the write.
            _ = game
                .world()
                .resource::<SaveSlot>()
                .read(|_| io::Result::Ok(()));
        }
        game.app.update();
        std::mem::take(&mut game.world().resource_mut::<Seen>().failed)
    };
    for _ in 0..2 {
        fs::create_dir(&file).unwrap();
        let message = format!("cannot save to {}: it is not a file", file.display());
        assert_eq!(failures_after_saving(), [message]);
        fs::remove_dir(&file).unwrap();
        assert_eq!(failures_after_saving(), [""; 0]);
        fs::remove_file(&file).unwrap();
    }
}

#[test]
#[cfg(unix)]
fn a_link_stays_a_link_and_a_private_file_private() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
    fs::write(&file, "1").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    write(&mut SaveSlot::file(&link), 2);
    assert!(link.is_symlink());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(fs::read(file).unwrap(), b"2");
}
