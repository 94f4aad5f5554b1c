//! Laying out plans: the graphs that Edgar is measured on, and others up to 500 rooms.

#[path = "../../dungeon_gen/tests/generation/graphs.rs"]
mod graphs;

use dungeon_gen::{Recipe, Rng, TileRect};
use graphs::{Graph, lattice, onion, room_count, spindle, thinned, tree, triangulation, wheel};

use crate::timing::{figure, heading, job, medians};

pub fn run() {
    heading(&[
        "Plan",
        "Rooms",
        "Links",
        "ms",
        "Edgar, ms",
        "Ratio",
        "Time / 17 rooms",
        "Tiles a room",
    ]);
    let seventeen = graphs::recipe(&graphs::reference()[1].0);
    let row = |name: &str, graph: &Graph, edgar: Option<f64>| {
        let (recipe, rooms) = (graphs::recipe(graph), room_count(graph));
        let making =
            |recipe: Recipe| job(move |seed| recipe.generate(seed).expect("a planar plan"));
        let [time, usual] = medians([making(recipe.clone()), making(seventeen.clone())]);
        let area = |seed| {
            let map = recipe.generate(seed).expect("a planar plan");
            let bounds = map
                .rooms()
                .iter()
                .map(|room| room.bounds)
                .reduce(TileRect::union);
            bounds.unwrap_or_default().grow(1).size().element_product() as usize
        };
        let area = (0..10).map(area).sum::<usize>() / 10 / rooms;
        let edgar = edgar.map_or("|".into(), |ms| format!("{ms} | {}x", figure(ms / time)));
        println!(
            "| {name} | {rooms} | {} | {} | {edgar} | {}x | {area} |",
            graph.len(),
            figure(time),
            figure(time / usual)
        );
    };
    for (graph, edgar) in graphs::reference() {
        row(
            &format!("Edgar's, {} cycles", graph.len() + 1 - room_count(&graph)),
            &graph,
            Some(edgar),
        );
    }
    let rng = &mut Rng::new(1);
    row("Random tree", &tree(500, rng), None);
    row(
        "Thinned lattice",
        &thinned(lattice(500, 0.0, rng), 0.3, rng),
        None,
    );
    row("Lattice with diagonals", &lattice(500, 1.0, rng), None);
    row("Random triangulation", &triangulation(30, rng), None);
    row("Wheel", &wheel(30), None);
    row("Two hubs", &spindle(12), None);
    row("Nested triangles", &onion(8), None);
}
