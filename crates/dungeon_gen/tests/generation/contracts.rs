//! What custom steps declare.

use dungeon_gen::{
    Contract, CustomStep, Draft, Error, Flaw, Recipe, Rng, StepError, Tile,
    steps::{Ends, Locks, Rooms},
};

/// Opens every wall inside the rim if it `digs`, and otherwise does nothing.
struct Declared {
    contract: Contract,
    digs: bool,
}

impl CustomStep for Declared {
    fn name(&self) -> &str {
        "declared"
    }

    fn contract(&self) -> Contract {
        self.contract
    }

    fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
        for pos in draft.bounds().grow(-1).positions() {
            if self.digs && draft.get(pos) == Some(Tile::Wall) {
                draft.set(pos, Tile::Floor);
            }
        }
        Ok(())
    }
}

fn idle(contract: Contract) -> Declared {
    Declared {
        contract,
        digs: false,
    }
}

#[track_caller]
fn refusal(recipe: Recipe) -> String {
    match recipe.generate(1) {
        Err(Error::Step { step, cause, .. }) if step == "declared" => cause.to_string(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn ends_are_placed_before_a_step_that_needs_them() {
    let recipe = Recipe::cave().with_step(idle(Contract::DIGS.needing_ends()));
    assert!(
        recipe
            .generate_until(1, "declared")
            .unwrap()
            .ends()
            .is_some()
    );
    assert!(refusal(recipe.with_step(Ends::FARTHEST)).contains("put `ends` before it"));
    let recipe = Recipe::cave().with_step(idle(Contract::DIGS));
    assert_eq!(recipe.generate_until(1, "declared").unwrap().ends(), None);
}

#[test]
fn stopping_at_added_ends_that_have_no_floor_is_an_error() {
    let recipe = Recipe::new(80, 50).with_step(Locks::default());
    let error = recipe.generate_until(1, "ends").unwrap_err();
    assert!(error.to_string().contains("no floor"), "{error}");
}

#[test]
fn a_step_runs_only_with_the_rooms_and_the_connected_floor_that_it_needs() {
    let needs = Contract::FURNISHES.needing_rooms().needing_connected();
    assert_eq!(
        Recipe::rooms().with_step(idle(needs)).generate(1),
        Recipe::rooms().generate(1)
    );
    assert!(refusal(Recipe::cave().with_step(idle(needs))).contains("needs rooms"));
    let apart = Recipe::new(80, 50).with_step(Rooms::default());
    assert!(refusal(apart.with_step(idle(needs))).contains("`connect`"));
}

#[test]
fn digging_round_a_lock_is_caught_whatever_was_declared() {
    let locked = Recipe::rooms().with_step(Locks { count: 1 });
    let digger = |contract| {
        locked.clone().with_step(Declared {
            contract,
            digs: true,
        })
    };
    assert!(matches!(
        digger(Contract::DIGS).generate(1),
        Err(Error::Invalid(Flaw::LockNotNeeded(_)))
    ));
    assert!(refusal(digger(Contract::FURNISHES)).contains("Contract::DIGS"));
}
