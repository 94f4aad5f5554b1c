//! Starting and loading runs. Changing the root's components is all it takes, and the plugin answers
//! with `DungeonReady`.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use super::{
    News,
    controls::Action,
    floors::{ENDLESS, Plan},
    options::Place,
    run::{Phase, Run, remember_floor},
    save::{Save, Snapshot},
};

pub fn plugin(app: &mut App) {
    app.init_resource::<OtherWorld>()
        .add_observer(start_over)
        .add_observer(fall_back);
}

/// Of the dungeon and the endless world, the one that waits for the hero to come back.
#[derive(Resource, Default)]
pub struct OtherWorld(pub Option<Box<Save>>);

pub fn begin(mut root: EntityCommands, mut run: Run, seed: u64, floor: u32) {
    let dungeon = Dungeon::default().with_seed(seed).with_floor(floor);
    root.remove::<(DungeonEndless, DungeonReplay)>()
        .insert((dungeon, run.plan.begin(floor)))
        .insert_if(DungeonEndless, || run.plan.is_endless)
        .trigger(|entity| Restart { entity });
    root.commands().insert_resource(run);
    root.commands().insert_resource(Phase::Loading);
}

pub fn load(mut root: EntityCommands, save: Save) {
    root.remove::<DungeonReplay>().insert(save.dungeon);
    root.commands().insert_resource(save.run);
    root.commands().insert_resource(OtherWorld(save.other));
    root.commands().insert_resource(Phase::Loading);
}

fn start_over(
    action: On<Action>,
    root: Single<(Entity, &Dungeon)>,
    (phase, run): (Res<Phase>, Res<Run>),
    mut commands: Commands,
) {
    let (root, &Dungeon { seed, floor, .. }) = *root;
    let next_seed = seed.wrapping_add(1);
    let replanned = |turns| Run {
        plan: run.plan.afresh(turns),
        ..run.clone()
    };
    let mut root = commands.entity(root);
    match (*action, &*phase) {
        (Action::Continue | Action::NewLevel, Phase::Dead { .. }) => {
            begin(root, Run::new(run.plan.afresh(0)), next_seed, 0)
        }
        (Action::NewLevel, Phase::Playing | Phase::Loading) => {
            begin(root, replanned(0), next_seed, floor)
        }
        (Action::NextGenerator, Phase::Playing | Phase::Loading) => {
            begin(root, replanned(1), seed, floor)
        }
        (Action::OtherWorld, Phase::Playing | Phase::Dead { .. }) => {
            root.commands().run_system_cached(remember_floor);
            root.commands().run_system_cached(change_worlds);
        }
        _ => {}
    }
}

fn change_worlds(snapshot: Snapshot, mut commands: Commands) {
    let Some((root, mut here)) = snapshot.take() else {
        return;
    };
    let (seed, was_endless) = (here.dungeon.seed(), here.run.plan.is_endless);
    if let Some(other) = here.other.take() {
        load(commands.entity(root), *other);
    } else {
        let plan = Plan::new(&Place {
            endless: (!was_endless).then(|| ENDLESS[0].to_owned()),
            ..default()
        });
        begin(commands.entity(root), Run::new(plan), seed, 0);
    }
    commands.insert_resource(OtherWorld(Some(Box::new(here))));
    let news = ["This world has no end. Your dungeon waits.", ""];
    commands.insert_resource(News(news[usize::from(was_endless)]));
}

/// A floor that has no room for all that we add makes do without.
fn fall_back(
    _: On<DungeonFailed>,
    mut root: Single<(&Dungeon, &mut DungeonFloors)>,
    (phase, run): (Res<Phase>, Res<Run>),
) {
    if let (floor, Phase::Loading) = (root.0.floor, &*phase) {
        *root.1 = root
            .1
            .clone()
            .with_recipe(floor..=floor, run.plan.bare(floor));
    }
}
