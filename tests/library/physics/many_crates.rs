//! A level with many crates finds them through a grid. That changes no run, and keeps a tick's cost linear.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use boxhop::rules::{Area, Entity, Kind, Part, Scene, TILE};
use boxhop::{Buttons, GameState, kinds, step_with};
use proptest::prelude::*;

use crate::common::{seeded, text};

const LEGEND: &str = "[legend]\nX = 'crate'\nB = { kind = 'crate', size = [3, 2] }\nD = 'door'\n\
                      _ = { kind = 'switch', held = true }\n'/' = { kind = 'slope', left = 0, right = 0.5 }\n\
                      '>' = { kind = 'conveyor', speed = 5 }\n'<' = { kind = 'conveyor', speed = -40 }\n\
                      P = { kind = 'platform', to = [9, -3], period = 0.2, size = [1, 1] }\n\
                      Q = { kind = 'platform', to = [-4, -5], period = 3 }";
const WIDTH: usize = 14;

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn crates_in_a_sealed_cellar_change_nothing_above_it(
        cells in prop::collection::vec(prop::sample::select(Vec::from_iter("..........................###>><<XXXXBeD_/PQ".chars())), WIDTH * 8),
        presses in prop::collection::vec((0..64_u8, 1..25_usize), 20),
    ) {
        let rows = Vec::from_iter(cells.chunks(WIDTH).map(String::from_iter)).join(" ");
        let (floor, gap) = ("#".repeat(WIDTH), ". ".repeat(3));
        let [mut few, mut many] = [".", "X"].map(|glyph| {
            let cellar = format!("{} ", glyph.repeat(WIDTH)).repeat(2);
            boxhop::start(&text(LEGEND, &format!("@ {rows} {floor} {floor} {gap} {cellar} {floor}"))).unwrap()
        });
        let above = |state: &GameState| {
            let is_above = |entity: &&Entity| entity.position.y < 11 * TILE;
            Vec::from_iter(state.entities().filter(is_above).map(|it| (it.position, it.velocity, it.mode)))
        };
        for buttons in presses.into_iter().flat_map(|(bits, ticks)| vec![Buttons::from_bits_retain(bits); ticks]) {
            few = step_with(&few, buttons);
            many = step_with(&many, buttons);
            prop_assert_eq!(above(&few), above(&many), "tick {}", few.tick());
        }
    }
}

#[test]
fn a_kind_finds_each_crate_in_an_area_once_among_a_thousand() {
    let found = Arc::new(AtomicUsize::new(0));
    let counter = found.clone();
    let probe = Kind::new("probe", &[], move |place| {
        let counter = counter.clone();
        let update = move |probe: Entity, scene: &mut Scene| {
            let area = Area::new([10 * TILE + 1, 5 * TILE].into(), [7 * TILE, 3 * TILE].into());
            counter.store(scene.loose_in(area).count(), Ordering::Relaxed);
            probe
        };
        Ok(Part::new(Entity::new(place.area()), update, |_, _| {}))
    });
    let grid = format!("@? {} {}", format!("{} ", "X".repeat(100)).repeat(10), "#".repeat(100));
    let level = text("[legend]\nX = 'crate'\n'?' = 'probe'", &grid);
    step_with(&boxhop::start_with(&kinds::built_in().with(probe), &level).unwrap(), Buttons::NONE);
    assert_eq!(found.load(Ordering::Relaxed), 8 * 3);
}
