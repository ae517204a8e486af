//! Finds the places where the player appears only to die: the start, and checkpoints.

use crate::check::jobs;
use crate::check::playtest::changes::player_cell;
use crate::check::playtest::findings::{Finding, FindingKind, RespawnFault};
use crate::check::playtest::graph::{ReachabilityGraph, Run, idle_until};
use crate::check::playtest::traps::after_respawning;
use crate::rules::{Aid, Buttons, GameState, Part, Status, TICKS_PER_SECOND};

/// The stall limit of a search for a run to a checkpoint.
const STALL_LIMIT: u32 = 1_000;
/// How long each simple way of dying is tried for.
const MAX_DYING_TICKS: u32 = 10 * TICKS_PER_SECOND;
/// About how many ticks the game plays to decide where the player respawns.
const WORK_OF_A_RESPAWN: u64 = 300;

/// Returns a finding if a player who holds no buttons dies within a second of the level's `start`.
pub fn deadly_start(start: &GameState) -> Option<Finding> {
    let run = idle_until(Run::new(start), TICKS_PER_SECOND, |_| false);
    let fault = RespawnFault::DeadlyStart(run.inputs.ticks());
    (run.state.status() == Status::Dead)
        .then(|| Finding::new(FindingKind::Respawn(fault), start.level().start(), start.clone(), run.inputs))
}

/// Returns a finding for each checkpoint at which the player dies within a second, or which the game won't use.
pub async fn deadly_checkpoints(graph: &ReachabilityGraph<'_>) -> Vec<Finding> {
    let start = graph.analysis.start;
    let mut findings = Vec::new();
    for part in start.level().parts() {
        if part.declared.aid == Aid::Checkpoint {
            let feet = part.entity.body().feet();
            let respawned = start.respawned_at(feet);
            jobs::work(WORK_OF_A_RESPAWN).await;
            if respawned.awaits_input() || respawned.respawn() != feet {
                findings.extend(show_fault(graph, part).await);
            }
        }
    }
    findings
}

/// Plays to the `checkpoint`, dies, and respawns. Returns a finding with that run, if the respawn goes wrong.
async fn show_fault(graph: &ReachabilityGraph<'_>, checkpoint: &Part) -> Option<Finding> {
    let analysis = graph.analysis;
    let body = checkpoint.entity.body();
    let visit = graph.nearest_visit(body.standing_cell());
    let mut run = Run {
        state: graph.visits[visit].state.clone(),
        inputs: graph.run_to(visit, &Default::default()),
        rest_tick: None,
    };
    let is_set = |state: &GameState| state.respawn() == body.feet();
    if !is_set(&run.state) {
        let search = analysis.search_nearby(&run.state, body, STALL_LIMIT, |state| is_set(state).then_some(true)).await;
        for buttons in search.run.ok()?.inputs() {
            run.step(buttons);
        }
    }
    let dead = [Buttons::NONE, Buttons::LEFT, Buttons::RIGHT]
        .into_iter()
        .map(|buttons| hold_until_dead(run.clone(), buttons))
        .find(|run| run.state.status() == Status::Dead && is_set(&run.state));
    let dead = match dead {
        Some(dead) => dead,
        None => {
            let outcome = |state: &GameState| {
                (!is_set(state) || state.status() != Status::Playing)
                    .then(|| is_set(state) && state.status() == Status::Dead)
            };
            for buttons in analysis.search_nearby(&run.state, body, STALL_LIMIT, outcome).await.run.ok()?.inputs() {
                run.step(buttons);
            }
            run
        }
    };

    let mut run = after_respawning(dead);
    let fault = if is_set(&run.state) {
        // The game stands still until a button is pressed, and Down does the least.
        let respawn_tick = run.state.tick();
        run.step(Buttons::DOWN);
        run = idle_until(run, TICKS_PER_SECOND, |_| false);
        (run.state.status() == Status::Dead).then(|| RespawnFault::DeadlyCheckpoint(run.state.tick() - respawn_tick))?
    } else {
        RespawnFault::UnusableCheckpoint(player_cell(&run.state))
    };
    Some(Finding::new(FindingKind::Respawn(fault), body.standing_cell(), analysis.start.clone(), run.inputs))
}

fn hold_until_dead(mut run: Run, buttons: Buttons) -> Run {
    for _ in 0..MAX_DYING_TICKS {
        if run.state.status() == Status::Playing {
            run.step(buttons);
        }
    }
    run
}
