//! Tries the abilities by themselves, where nothing else can have helped him: in an empty room, and in one full of spikes.

use glam::{IVec2, ivec2};
use rand_pcg::Pcg32;

use super::purity::horizons;
use super::sample::{ARENA, Law, LawViolation, RUN_TICKS, Sample, play, random_tape};
use super::{flights, promises};
use crate::rules::{
    Aid, Buttons, GameState, Kinds, Level, LevelSpec, Parameter, TILE, Terrain, Tile, Value, step_with,
};
use crate::timeline::Tape;

/// Columns and rows.
const SIZE: [usize; 2] = [400, 120];
const RANDOM_RUNS: usize = 12;
/// Those that do nothing unless an ability names them.
const SPARE: [Buttons; 4] = [Buttons::UP, Buttons::DASH, Buttons::A, Buttons::B];

pub fn try_abilities(level: &Level, kinds: &Kinds, random: &mut Pcg32) -> Result<(), Box<LawViolation>> {
    let Ok(mut terrain) = Terrain::new(SIZE[0], SIZE[1]) else { return Ok(()) };
    terrain.floor = true;
    let mut spec = LevelSpec { tuning: level.spec().tuning.clone(), ..LevelSpec::new(ARENA, terrain) };
    // No ability is withheld.
    spec.tuning.typed.retain(|name, given| {
        given.value != Value::Flag(false) || kinds.abilities().iter().all(|it| it.name() != name)
    });
    let (on_the_floor, in_the_air) = (spec.terrain.bounds().feet(), spec.terrain.bounds().feet().with_y(40 * TILE));
    let mut spiked = spec.clone();
    let air = spec.terrain.bounds().grown(ivec2(-40, -20) * TILE);
    air.cells().for_each(|cell| spiked.terrain.set(cell, Tile::Spikes));

    let mut tapes: Vec<_> = (0..RANDOM_RUNS).map(|_| random_tape(random)).chain(steady_tapes()).collect();
    for (spec, feet) in [(spec.clone(), on_the_floor), (spec, in_the_air), (spiked, in_the_air.with_y(15 * TILE))] {
        let Ok(room) = Level::build(spec, kinds) else { return Ok(()) };
        for tape in &tapes {
            let run = play(GameState::starting_at(room.clone(), feet), tape.clone())?;
            horizons(&run)?;
            let kept = buttons(&run).and_then(|()| flights::keep_within_reach(&run));
            kept.map_err(|breach| blame_an_ability(*breach, feet, kinds))?;
        }
        tapes.truncate(if feet == in_the_air { 2 } else { usize::MAX });
    }
    Ok(())
}

/// He runs one way and holds, or taps, each button that may do something. Random play seldom keeps anything up.
fn steady_tapes() -> impl Iterator<Item = Tape<Buttons>> {
    let all = SPARE.into_iter().fold(Buttons::NONE, |all, one| all | one);
    let sets = SPARE.into_iter().chain([Buttons::NONE, all]).flat_map(|set| [set, set | Buttons::JUMP]);
    sets.flat_map(|set| [(set, RUN_TICKS), (set, 20)]).map(|(set, ticks)| {
        let mut tape = Tape::default();
        while tape.ticks() < RUN_TICKS {
            tape.push(Buttons::RIGHT | set, ticks);
            tape.push(Buttons::RIGHT, 1);
        }
        tape
    })
}

/// The search tries only the buttons that abilities name, so no other may change a run in which he is alone.
pub fn buttons(run: &Sample) -> Result<(), Box<LawViolation>> {
    let (start, guy) = (&run.states[0], run.states[0].guy().id);
    if start.level().spec().name != ARENA || start.level().part(guy).declared.aid == Aid::Unknown {
        return Ok(());
    }
    for spare in SPARE.into_iter().filter(|&spare| !start.ability_buttons().has(spare)) {
        let mut without = start.clone();
        for (tick, state) in run.states.iter().enumerate().skip(1) {
            without = step_with(&without, state.buttons() - spare);
            if without.guy() != state.guy() {
                let name = Buttons::NAMES.iter().find(|it| it.0 == spare).map_or('?', |it| it.1);
                let detail = format!("the button {name} changes how he moves; name it with `Moves::buttons`");
                return Err(run.breach(Law::Buttons, tick, Some(guy), detail));
            }
        }
    }
    Ok(())
}

pub fn reach(run: &Sample) -> Result<(), Box<LawViolation>> {
    promises::aids(run).and_then(|()| flights::keep_within_reach(run))
}

/// Names the last ability without which the same buttons keep within reach.
pub fn blame_an_ability(breach: LawViolation, feet: IVec2, kinds: &Kinds) -> Box<LawViolation> {
    let is_cured = |name: &&str| {
        let mut spec = breach.start.level().spec().clone();
        spec.tuning.typed.insert((*name).into(), Parameter { value: Value::Flag(false), place: None });
        spec.things.retain(|thing| !thing.parameters.values().any(|it| it.value == Value::Text((*name).into())));
        let Ok(level) = Level::build(spec, kinds) else { return false };
        play(GameState::starting_at(level, feet), breach.tape.clone())
            .is_ok_and(|run| reach(&run).is_ok() && buttons(&run).is_ok())
    };
    let names = kinds.abilities().iter().rev().map(|ability| ability.name());
    let culprit = names.filter(|_| matches!(breach.law, Law::Reach | Law::Buttons)).find(is_cured);
    Box::new(LawViolation { kind: culprit.or(breach.kind), ..breach })
}
