//! The one owner of a root's level.
//!
//! Whatever a game does, to its components or through events, becomes a [`Request`] that says what
//! happens to the run and where the player arrives. The run changes only when that has succeeded.
//!
//! ```text
//!                 PostUpdate           PreUpdate
//! Idle -> Asked -------------> Making -----+-----> Leaving -> Clearing -> Idle
//!           ^   a newer request  |         |
//!           +--------------------+         +-----> Failed
//! ```

use std::{ops::RangeInclusive, sync::Arc};

use bevy::{
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use dungeon_gen::{Error, Playback, Stairs, Tile};

use super::{
    Arrival, Dungeon, DungeonError, DungeonForgotten, DungeonLeaving, DungeonMap, DungeonReady,
    Level, LevelData, LevelOpened, announce,
    endless::Roaming,
    fail, in_background,
    making::{self, Job, Made, Origin},
    map::{Entry, Status},
    plan::{Plan, Settings, SettingsItem, Stamp},
    run::{Run, Visit},
};
use crate::space::{DungeonTileSize, Grid, clear_contents};

#[derive(Component, Default)]
#[require(Transform, DungeonTileSize)]
#[cfg_attr(feature = "render", require(Visibility))]
pub(crate) struct Machine {
    stage: Stage,
    /// The run whose floor is on show.
    run: Option<Run>,
    /// What the root's components asked for when they were last read.
    wish: Option<Wish>,
    /// What has been ordered since then.
    orders: Orders,
}

#[derive(Default)]
enum Stage {
    #[default]
    Idle,
    Asked(Request),
    /// Dropping a task that has not begun cancels it.
    Making(Request, Task<Result<Made, Error>>),
    /// The game is being told that this floor comes next.
    Leaving(u32),
    /// Making way for this floor. What is despawned meanwhile is not gone for good.
    Clearing(u32),
    /// The level on show is not the one that is wished for.
    Failed,
}

/// How to get to the wished-for floor.
#[derive(Clone)]
enum Request {
    /// As the first of a new run, at its start.
    Generate,
    Travel(Arrival),
    /// As this run has it, at the run's own arrival.
    Load(Run),
}

#[derive(Clone)]
struct Wish {
    seed: u64,
    floor: u32,
    /// The latest that had all its files.
    plan: Option<Arc<Plan>>,
    /// What `plan` was read from; `None` while it waits for a file.
    stamp: Option<Stamp>,
}

/// What the components alone do not tell.
pub(super) enum Order {
    /// A [`Dungeon`] was inserted. If it is the same as before, that can only mean a restart.
    Insertion,
    Restart,
    Travel(u32, Arrival),
    Load(Run),
}

#[derive(Default)]
struct Orders {
    insertion: bool,
    restart: bool,
    travel: Option<(u32, Arrival)>,
    load: Option<Run>,
}

/// On a root whose levels should come with a replay: that of the newest, until it is taken.
#[derive(Component, Default)]
pub(crate) struct Recorded(pub Option<Playback>);

/// On a root whose next level must not be shown yet.
#[derive(Component, Default)]
pub(crate) struct HeldBack;

impl Machine {
    pub(super) fn order(&mut self, order: Order) {
        match order {
            Order::Insertion => self.orders.insertion = true,
            Order::Restart => self.orders.restart = true,
            Order::Travel(floor, arrival) => self.orders.travel = Some((floor, arrival)),
            Order::Load(run) => {
                self.orders = Orders {
                    load: Some(run),
                    ..default()
                }
            }
        }
    }

    /// The floor on show.
    pub fn visit(&self) -> Option<&Visit> {
        self.run.as_ref().map(Run::here)
    }

    /// The floor on show, to note a change on it.
    pub fn visit_mut(&mut self) -> Option<&mut Visit> {
        let is_clearing = matches!(self.stage, Stage::Clearing(_));
        self.run
            .as_mut()
            .filter(|_| !is_clearing)
            .map(Run::here_mut)
    }

    /// The run as the game knows it: one that it has loaded counts before it is on show.
    pub(super) fn latest_run(&self) -> Option<&Run> {
        let loading = match self.request() {
            Some(Request::Load(run)) => Some(run),
            _ => None,
        };
        self.orders.load.as_ref().or(loading).or(self.run.as_ref())
    }

    /// Forgets `floors`, and returns those that are gone at once. The player's goes when it is left.
    pub(super) fn forget(&mut self, floors: RangeInclusive<u32>) -> Vec<u32> {
        let coming = match self.stage {
            Stage::Leaving(floor) | Stage::Clearing(floor) => Some(floor),
            _ => None,
        };
        let run = match (&mut self.orders.load, &mut self.stage) {
            (Some(run), _)
            | (_, Stage::Asked(Request::Load(run)) | Stage::Making(Request::Load(run), _)) => run,
            _ => match &mut self.run {
                Some(run) => run,
                None => return Vec::new(),
            },
        };
        let mut gone = Vec::new();
        run.visits.retain(|&floor, visit| {
            let is_in_use = floor == run.floor || Some(floor) == coming;
            match (floors.contains(&floor), is_in_use) {
                (false, _) => {}
                (true, true) => Arc::make_mut(visit).fleeting = true,
                (true, false) => gone.push(floor),
            }
            gone.last() != Some(&floor)
        });
        // The job under way may rest on one of them.
        if let Some(request) = self.request().filter(|_| !gone.is_empty()) {
            self.stage = Stage::Asked(request.clone());
        }
        gone
    }

    /// Starts making the level on show once more, for a replay.
    pub fn record(&self) -> Option<Task<Result<Playback, DungeonError>>> {
        let run = self.run.as_ref()?;
        let (seed, floor, plan) = (run.seed, run.floor, run.plan.clone());
        let visit = run.visits[&floor].clone();
        Some(in_background(move || {
            making::replay(seed, floor, &visit, plan.as_deref())
        }))
    }

    fn end_run(&mut self) -> Option<Run> {
        if matches!(self.request(), Some(Request::Travel(_))) {
            self.stage = Stage::Asked(Request::Generate);
        }
        self.run.take()
    }

    fn request(&self) -> Option<&Request> {
        match &self.stage {
            Stage::Asked(request) | Stage::Making(request, _) => Some(request),
            _ => None,
        }
    }

    /// Turns what the game has done since the last call into a request, and returns the floors that
    /// new recipes have done away with.
    fn listen(&mut self, settings: Option<&SettingsItem>) -> Vec<u32> {
        if let Some(run) = self.orders.load.take() {
            self.wish = Some(Wish {
                seed: run.seed,
                floor: run.floor,
                plan: None,
                stamp: None,
            });
            self.stage = Stage::Asked(Request::Load(run));
        }
        let is_loading = matches!(self.request(), Some(Request::Load(_)));
        let Some(settings) = settings else {
            if !is_loading {
                (self.stage, self.wish) = (Stage::Idle, None);
            }
            return Vec::new();
        };
        let now = Wish::read(settings, self.wish.as_ref());
        if is_loading {
            // Whatever else is asked is asked of the loaded run, so it waits for that.
            self.wish = self.wish.take().map(|wish| Wish {
                seed: wish.seed,
                floor: wish.floor,
                ..now
            });
            return Vec::new();
        }
        let before = self.wish.replace(now.clone());
        match self.request_for(before, &now) {
            // A run that is to be replaced cannot be travelled in.
            Some(_) if matches!(self.request(), Some(Request::Generate)) => {
                self.stage = Stage::Asked(Request::Generate);
            }
            Some(request) => self.stage = Stage::Asked(request),
            None if matches!(self.stage, Stage::Idle) => return self.follow(now.plan),
            None => {}
        }
        Vec::new()
    }

    fn request_for(&mut self, before: Option<Wish>, now: &Wish) -> Option<Request> {
        let orders = std::mem::take(&mut self.orders);
        let Some(before) = before.filter(|_| !orders.restart) else {
            return Some(Request::Generate);
        };
        let travel = |arrival| match &self.run {
            Some(run) if run.seed == now.seed => Request::Travel(arrival),
            _ => Request::Generate,
        };
        // A floor that new recipes replace was not climbed to.
        let is_climb = |run: &Run| {
            let is_replaced = |plan: &Plan| run.outdated_by(plan, now.floor).contains(&now.floor);
            run.floor.checked_sub(1) == Some(now.floor)
                && !now.plan.as_deref().is_some_and(is_replaced)
        };
        let by_stairs = || {
            let climbs = self.run.as_ref().is_some_and(is_climb);
            travel(if climbs {
                Arrival::Goal
            } else {
                Arrival::Start
            })
        };
        if let Some((_, arrival)) = orders.travel.filter(|&(floor, _)| floor == now.floor) {
            return Some(travel(arrival));
        }
        if (before.seed, before.floor) != (now.seed, now.floor) {
            return Some(by_stairs());
        }
        let plans = before.plan.zip(now.plan.clone());
        let Some((old, new)) = plans.filter(|(old, new)| !Arc::ptr_eq(old, new)) else {
            return orders.insertion.then_some(Request::Generate);
        };
        let is_affected = old.differs_on(&new, now.floor) || !matches!(self.stage, Stage::Idle);
        is_affected.then(|| self.request().cloned().unwrap_or_else(by_stairs))
    }

    /// Takes on a plan that leaves the floor on show as it is.
    fn follow(&mut self, plan: Option<Arc<Plan>>) -> Vec<u32> {
        let (Some(run), Some(plan)) = (&mut self.run, plan) else {
            return Vec::new();
        };
        if run.plan.as_ref().is_some_and(|own| Arc::ptr_eq(own, &plan)) {
            return Vec::new();
        }
        let mut outdated = run.outdated_by(&plan, run.floor);
        outdated.retain(|&floor| floor != run.floor && run.visits.remove(&floor).is_some());
        run.plan = Some(plan);
        outdated
    }

    /// The visited floors that `request` does away with.
    fn doomed(&self, request: &Request, wish: &Wish) -> Vec<u32> {
        match (request, &self.run, &wish.plan) {
            (Request::Generate, Some(run), _) => run.visits.keys().copied().collect(),
            (Request::Travel(_), Some(run), Some(plan)) => run.outdated_by(plan, wish.floor),
            _ => Vec::new(),
        }
    }

    /// `None` while a recipe file is loading.
    fn job(&self, request: &Request, records: bool) -> Option<Job> {
        let wish = self.wish.as_ref()?;
        let job = |origin, arrival| Job {
            seed: wish.seed,
            floor: wish.floor,
            origin,
            arrival,
            is_resumed: matches!(request, Request::Load(_)),
            records,
        };
        let arrival = match request {
            Request::Generate => Arrival::Start,
            Request::Travel(arrival) => *arrival,
            Request::Load(run) => {
                let visit = run.visits[&run.floor].clone();
                return Some(job(
                    Origin::Remembered(visit, wish.plan.clone()),
                    Arrival::At(run.arrival),
                ));
            }
        };
        let plan = wish.stamp.and(wish.plan.clone())?;
        let doomed = self.doomed(request, wish);
        let kept = |floor: Option<u32>| {
            let floor = floor.filter(|floor| doomed.binary_search(floor).is_err())?;
            self.run.as_ref()?.visits.get(&floor)
        };
        if let Some(visit) = kept(Some(wish.floor)) {
            return Some(job(Origin::Remembered(visit.clone(), Some(plan)), arrival));
        }
        let stairs = Stairs {
            above: kept(wish.floor.checked_sub(1)).map(|above| above.goal),
            below: kept(wish.floor.checked_add(1)).map(|below| below.start),
        };
        let own = plan.floors.recipe(wish.floor);
        let shared = self
            .visit()
            .and_then(Visit::recipe)
            .filter(|&recipe| **recipe == *own);
        let recipe = shared.cloned().unwrap_or_else(|| Arc::new(own.clone()));
        Some(job(
            Origin::New {
                plan,
                stairs,
                recipe,
            },
            arrival,
        ))
    }

    /// Takes a map that the game has inserted as the answer to whatever was asked.
    fn accept(&mut self, map: &DungeonMap, settings: Option<&SettingsItem>) -> Outcome {
        let shown = self.run.as_ref().map(|run| (run.seed, run.floor));
        let asked = settings.map(|it| (it.dungeon.seed, it.dungeon.floor));
        let is_waiting =
            self.orders.insertion || asked != shown || !matches!(self.stage, Stage::Idle);
        let asked = asked.filter(|_| is_waiting);
        // A typed map says seed 0 and floor 0.
        let own = Some((map.seed(), map.floor())).filter(|&own| own != (0, 0));
        let (seed, floor) = own.or(asked).unwrap_or_default();
        let is_next_floor = |run: &Run| run.seed == seed && !run.visits.contains_key(&floor);
        let goes_on = asked == Some((seed, floor)) && self.run.as_ref().is_some_and(is_next_floor);

        self.orders = default();
        self.wish = settings.map(|settings| Wish {
            seed,
            floor,
            ..Wish::read(settings, None)
        });
        Outcome {
            is_inserted: true,
            request: if goes_on {
                Request::Travel(Arrival::Start)
            } else {
                Request::Generate
            },
            wish: self.wish.clone().unwrap_or(Wish {
                seed,
                floor,
                plan: None,
                stamp: None,
            }),
            made: Made {
                map: map.map.clone(),
                visit: Arc::new(Visit::of_inserted(map.map.clone())),
                is_revisit: false,
                arrival: map.start(),
                barring: Vec::new(),
                playback: None,
                world: None,
            },
        }
    }

    /// What the job under way has come to, once it is done.
    fn poll(&mut self) -> Option<Result<Outcome, Error>> {
        let Stage::Making(request, task) = &mut self.stage else {
            return None;
        };
        let (made, request, wish) = (check_ready(task)?, request.clone(), self.wish.clone()?);
        self.stage = Stage::Failed;
        Some(made.map(|made| Outcome {
            request,
            wish,
            made,
            is_inserted: false,
        }))
    }

    /// Brings the run up to date, and returns the map to show and the floors that were forgotten.
    fn enter(
        &mut self,
        Outcome {
            request,
            wish,
            made,
            ..
        }: Outcome,
    ) -> (DungeonMap, Vec<u32>) {
        let mut forgotten = self.doomed(&request, &wish);
        let arrival = made.arrival;
        let mut visits = match (request, self.run.take()) {
            (Request::Load(run), _) => run.visits,
            (_, Some(run)) => {
                if run.here().fleeting && run.floor != wish.floor {
                    forgotten.push(run.floor);
                }
                run.visits
            }
            (_, None) => default(),
        };
        forgotten.retain(|floor| visits.remove(floor).is_some());

        // If the floor was on show already, it may have changed while the job ran.
        let visit = Arc::make_mut(visits.entry(wish.floor).or_insert(made.visit));
        let mut map = made.map;
        let doors = made
            .barring
            .iter()
            .flat_map(|&lock| &map.locks()[lock].gate);
        for door in doors.filter(|&&door| map.get(door) == Some(Tile::Locked)) {
            visit.edits.insert(door.to_array(), Tile::OpenDoor);
        }
        visit.apply_edits(&mut map);

        let Wish {
            seed, floor, plan, ..
        } = wish;
        self.run = Some(Run {
            seed,
            floor,
            arrival,
            plan,
            visits,
        });
        self.stage = Stage::Idle;
        let status = Status::Open(Entry {
            floor,
            arrival,
            is_revisit: made.is_revisit,
        });
        (DungeonMap { map, status }, forgotten)
    }
}

impl Wish {
    fn read(settings: &SettingsItem, before: Option<&Self>) -> Self {
        let (seed, floor) = (settings.dungeon.seed, settings.dungeon.floor);
        let (mut plan, mut stamp) = (
            before.and_then(|it| it.plan.clone()),
            Some(settings.stamp()),
        );
        if before.is_none_or(|before| before.stamp != stamp) {
            match settings.plan() {
                Some(new) if plan.as_deref() != Some(&new) => plan = Some(Arc::new(new)),
                Some(_) => {}
                None => stamp = None,
            }
        }
        Self {
            seed,
            floor,
            plan,
            stamp,
        }
    }
}

/// A request that has succeeded.
struct Outcome {
    request: Request,
    wish: Wish,
    made: Made,
    /// Whether the game brought the map, which the [`Dungeon`] then has to follow.
    is_inserted: bool,
}

pub(super) fn start_jobs(
    mut roots: Query<(
        Entity,
        &mut Machine,
        Option<Settings>,
        Option<&DungeonMap>,
        Has<Recorded>,
    )>,
    mut commands: Commands,
) {
    for (root, mut machine, settings, map, records) in &mut roots {
        if map.is_some_and(|map| map.status == Status::Inserted) {
            continue;
        }
        report_forgotten(&mut commands, root, machine.listen(settings.as_ref()));
        if let Stage::Asked(request) = &machine.stage
            && let Some(job) = machine.job(request, records)
        {
            machine.stage = Stage::Making(request.clone(), in_background(move || job.run()));
        }
    }
}

pub(super) fn open_levels(
    mut roots: Query<
        (Entity, &mut Machine, Option<Settings>, Option<&DungeonMap>),
        Without<HeldBack>,
    >,
    mut commands: Commands,
) {
    for (root, mut machine, settings, map) in &mut roots {
        let outcome = if let Some(inserted) = map.filter(|map| map.status == Status::Inserted) {
            Some(Ok(machine.accept(inserted, settings.as_ref())))
        } else {
            report_forgotten(&mut commands, root, machine.listen(settings.as_ref()));
            machine.poll()
        };
        match outcome {
            Some(Ok(outcome)) => {
                commands.queue(move |world: &mut World| _ = swap(world, root, outcome))
            }
            Some(Err(error)) => fail(&mut commands, root, error),
            None => {}
        }
    }
}

/// Replaces the level of `root`. Each event runs the game's observers, which may despawn the root;
/// that ends it with `None`.
fn swap(world: &mut World, root: Entity, mut outcome: Outcome) -> Option<()> {
    let (seed, to) = (outcome.wish.seed, outcome.wish.floor);
    if let Some(mut dungeon) = world.get_mut::<Dungeon>(root)
        && outcome.is_inserted
        && (dungeon.seed, dungeon.floor) != (seed, to)
    {
        (dungeon.seed, dungeon.floor) = (seed, to);
    }
    leave(world, root, &outcome)?;

    let (playback, endless) = (outcome.made.playback.take(), outcome.made.world.take());
    let (map, forgotten) = world.get_mut::<Machine>(root)?.enter(outcome);
    let mut entity = world.entity_mut(root);
    if let Some(mut recorded) = entity.get_mut::<Recorded>() {
        recorded.0 = playback;
    }
    let grid = Grid {
        bounds: map.bounds(),
        tile_size: Vec2::ONE,
        pivot: map.is_window().then(|| map.bounds().center()),
    };
    let grid = grid.with_tile_size(entity.get().copied().unwrap_or_default());
    entity.insert(Roaming::new(endless));
    if let Some(mut shown) = entity.get_mut::<DungeonMap>() {
        // Freeing a huge map takes milliseconds.
        let old = std::mem::replace(&mut *shown, map);
        in_background(move || drop(old)).detach();
        entity.insert(grid);
    } else {
        entity.insert((map, grid));
    }

    let level = world
        .get_entity(root)
        .ok()?
        .get_components::<LevelData>()
        .ok()?;
    let level = Level::open(level)?;
    let [start, goal, arrival] =
        [level.start(), level.goal(), level.arrival()].map(|pos| level.tile_to_world(pos));
    let ready = DungeonReady {
        entity: root,
        seed: level.seed(),
        floor: to,
        start,
        goal,
        arrival,
    };
    let mut commands = world.commands();
    report_forgotten(&mut commands, root, forgotten);
    commands.trigger(LevelOpened { entity: root });
    announce(&mut commands, ready);
    world.flush();
    Some(())
}

/// Lets the game take its leave of the level on show, if there is one, and clears its entities away.
fn leave(world: &mut World, root: Entity, outcome: &Outcome) -> Option<()> {
    let machine = world.get::<Machine>(root)?;
    let Some(floor) = machine.run.as_ref().map(|run| run.floor) else {
        return Some(());
    };
    let to = outcome.wish.floor;
    let is_journey = matches!(outcome.request, Request::Travel(_));
    if is_journey
        && !machine
            .doomed(&outcome.request, &outcome.wish)
            .contains(&floor)
    {
        world.get_mut::<Machine>(root)?.stage = Stage::Leaving(to);
        world.trigger(DungeonLeaving {
            entity: root,
            floor,
            to,
        });
        world.flush();
    }
    world.get_mut::<Machine>(root)?.stage = Stage::Clearing(to);
    clear_contents(world.entity_mut(root));
    Some(())
}

/// Removing the map ends the run.
pub(super) fn close(removed: On<Remove, DungeonMap>, mut commands: Commands) {
    let root = removed.entity;
    commands
        .entity(root)
        .queue_silenced(move |mut entity: EntityWorldMut| {
            let run = entity
                .get_mut::<Machine>()
                .and_then(|mut machine| machine.end_run());
            let forgotten = run.into_iter().flat_map(|run| run.visits.into_keys());
            entity.remove::<(Grid, Roaming)>();
            entity.world_scope(|world| report_forgotten(&mut world.commands(), root, forgotten));
            clear_contents(entity);
        });
}

pub(super) fn report_forgotten(
    commands: &mut Commands,
    entity: Entity,
    floors: impl IntoIterator<Item = u32>,
) {
    for floor in floors {
        announce(commands, DungeonForgotten { entity, floor });
    }
}
