//! One tick, whole.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;
use thin_vec::ThinVec;

use crate::rules::ability::number::AWAITS_INPUT;
use crate::rules::scene::loose_grid::{FEW, LooseGrid};
use crate::rules::scene::merged;
use crate::rules::tick::loose;
use crate::rules::tick::respawn::{move_respawn, note_first_footing, respawn, stand_still};
use crate::rules::{Buttons, ControlEvent, Cue, Entity, GameState, Id, Mail, Moveset, Phase, Scene, Status};

/// Raised whenever the same level and buttons would give another run. Replays record it.
pub const RULES_VERSION: u32 = 6;
/// How long the guy lies dead.
pub const RESPAWN_TICKS: u32 = 24;

/// What one entity posted in a tick: each receiver, with its mail.
type Posted = [(Id, Mail)];

/// The state with `event` noted. It takes effect in the next [`step`].
pub fn process_input(state: GameState, event: ControlEvent) -> GameState {
    GameState { controls: state.controls.after(event), ..state }
}

/// The next state, with the buttons that [`process_input`] has gathered.
pub fn step(state: &GameState) -> GameState {
    let guy = state.guy();
    let at_ladder = state.level.terrain().ladder_at(guy.body(), guy.forward()).is_some();
    let (buttons, controls) = state.controls.resolve(state.buttons, at_ladder || state.tuning().has_eight_way_dash);
    GameState { controls, ..step_with(state, buttons) }
}

/// The next state, with exactly `buttons` held: the form that replays and the search use.
pub fn step_with(before: &GameState, buttons: Buttons) -> GameState {
    step_with_observer(before, buttons, |_, _| {})
}

/// `first`, and the state after each of `inputs`.
pub(crate) fn states_along<I: IntoIterator<Item = Buttons>>(
    first: &GameState,
    inputs: I,
) -> impl Iterator<Item = GameState> + use<I> {
    let mut inputs = inputs.into_iter();
    std::iter::successors(Some(first.clone()), move |state| Some(step_with(state, inputs.next()?)))
}

/// The last of those.
pub(crate) fn state_after(first: &GameState, inputs: impl IntoIterator<Item = Buttons>) -> GameState {
    inputs.into_iter().fold(first.clone(), |state, buttons| step_with(&state, buttons))
}

/// [`step_with`], which tells `overhear` what each entity posts.
#[inline]
pub(crate) fn step_with_observer(before: &GameState, buttons: Buttons, overhear: impl FnMut(Id, &Posted)) -> GameState {
    let mut next = before.successor();
    advance(before, buttons, &mut next, overhear);
    next
}

/// [`step_with`] into a spare state of the same level, which saves making a new one.
pub(crate) fn step_into(before: &GameState, buttons: Buttons, next: &mut GameState) {
    next.overwrite(before);
    advance(before, buttons, next, |_, _| {});
}

/// The next state if only the solids moved, for looking ahead along their paths.
pub(crate) fn step_solids(before: &GameState) -> GameState {
    let mut next = GameState { tick: before.tick + 1, mail: ThinVec::new(), ..before.successor() };
    run_phase(before, &mut next, 0..before.loose_slots().start, None, |_, _| {});
    next
}

/// `state` with all of those awake, however far off.
pub(crate) fn with_all_solids_active(state: &GameState) -> GameState {
    let mut state = state.clone();
    state.wake(None, |_, part| [Phase::Solids, Phase::Guy].contains(&part.phase));
    state
}

/// Steps `next`, which begins as a copy of `before`.
fn advance(before: &GameState, buttons: Buttons, next: &mut GameState, mut overhear: impl FnMut(Id, &Posted)) {
    let (loose, guy) = (before.loose_slots(), before.active.len() - 1);
    (next.tick, next.buttons) = (before.tick + 1, buttons);
    // Left and right together cancel out, here as everywhere.
    if before.awaits_input() && [Buttons::NONE, Buttons::LEFT | Buttons::RIGHT].contains(&buttons) {
        return stand_still(next);
    }

    let loose_parts = &before.level.parts[before.level.loose.clone()];
    let mut grid =
        (loose_parts.len() > FEW).then(|| LooseGrid::new(loose_parts.iter().map(|it| before.entity(it.entity.id))));
    run_phase(before, next, 0..loose.start, grid.as_ref(), &mut overhear);
    move_loose(before, next, &mut grid, &mut overhear);
    wake_sleepers(before, next, grid.as_ref(), &mut overhear);
    run_phase(before, next, loose.end..guy, grid.as_ref(), &mut overhear);
    move_guy(before, next, grid.as_ref(), &mut overhear);
    if before.roster.is_some() && next.guy().is_playing() {
        next.wake_room(next.guy().body().centre());
        next.follow_with_view();
        note_first_footing(next);
    }

    match (before.status(), next.status()) {
        (Status::Playing, Status::Dead) => next.deaths += 1,
        // He had passed the goal on his way there.
        (Status::Dead, Status::Won) => next.deaths -= 1,
        (_, Status::Dead) if next.age(next.guy().since) >= RESPAWN_TICKS => *next = respawn(next, step_with),
        _ => {}
    }
}

/// Runs each closure of one phase. None sees what another in the phase does, so their order can't matter.
#[inline]
fn run_phase(
    before: &GameState,
    next: &mut GameState,
    phase: Range<usize>,
    grid: Option<&LooseGrid>,
    mut overhear: impl FnMut(Id, &Posted),
) {
    if phase.is_empty() {
        return;
    }
    let (done, rest) = next.active.split_at_mut(phase.start);
    let mut scene = Scene::of(done, before, next.buttons, next.has_strays, grid);
    let (level, guy, mail) = (&*before.level, before.guy_swept_area(), &next.mail[..]);
    let are_solids = phase.end <= before.loose_slots().start;
    for (entity, was) in rest.iter_mut().zip(&before.active[phase.clone()]) {
        if !level.dozes[was.id.index()].is_met(was, guy) || mail.iter().any(|(to, _)| *to == was.id) {
            scene.deliver(mail, entity, &mut overhear);
            // A solid's range is a promise to `check`. Play goes on the same if it is broken, only more slowly.
            if are_solids && !level.part(was.id).bounds.contains(entity.body()) {
                next.has_strays = true;
            }
        }
    }
    scene.leave(|to| phase.contains(&before.slot(to)), &mut next.mail, &mut next.cues);
}

#[inline]
fn move_loose(
    before: &GameState,
    next: &mut GameState,
    grid: &mut Option<LooseGrid>,
    mut overhear: impl FnMut(Id, &Posted),
) {
    if before.loose_slots().is_empty() {
        return;
    }
    // Whichever goes first, what one posts to another arrives in the next tick.
    let inbox: Vec<_> = next.mail.extract_if(.., |(to, _)| before.level.loose.contains(&to.index())).collect();
    loose::in_order(before, next, grid, |next, id, waiting, grid| {
        let mut entity = next.active[before.slot(id)];
        let mut scene =
            Scene::of(&next.active[..before.loose_slots().end], before, next.buttons, next.has_strays, grid);
        scene.waiting = waiting;
        scene.deliver(&inbox, &mut entity, &mut overhear);
        scene.leave(|_| false, &mut next.mail, &mut next.cues);
        next.active[before.slot(id)] = entity;
    });
}

/// Runs the closures of the sleepers that the guy touches, or that have mail.
#[inline]
fn wake_sleepers(
    before: &GameState,
    next: &mut GameState,
    grid: Option<&LooseGrid>,
    mut overhear: impl FnMut(Id, &Posted),
) {
    let (level, first) = (&*before.level, before.level.stepped_count());
    let mut woken = SmallVec::<[Id; 8]>::new();
    next.mail.iter().filter(|(to, _)| to.index() >= first).for_each(|&(to, _)| woken.push(to));
    level.sleeper_index.visit(before.guy_swept_area(), |id| {
        if before.guy_touches(before.entity(id).body()) {
            woken.push(id);
        }
    });
    if woken.is_empty() {
        return;
    }
    woken.sort_unstable();
    woken.dedup();
    let mut scene = Scene::of(&next.active[..before.loose_slots().end], before, next.buttons, next.has_strays, grid);
    for id in woken {
        let mut entity = *before.entity(id);
        scene.deliver(&next.mail, &mut entity, &mut overhear);
        next.sleepers.set(id.index() - first, entity);
    }
    scene.leave(|to| to.index() >= first, &mut next.mail, &mut next.cues);
}

/// The guy's phase, with all that he has besides his entity.
#[inline]
fn move_guy(before: &GameState, next: &mut GameState, grid: Option<&LooseGrid>, overhear: impl FnMut(Id, &Posted)) {
    let level = &*before.level;
    if next.mail.iter().any(|(_, mail)| mail.respawn.is_some() || mail.grant.is_some()) {
        let Mail { respawn, grant, .. } = merged(&next.mail, before.guy());
        respawn.into_iter().for_each(|feet| move_respawn(next, feet));
        let had = before.moveset().power;
        if let Some(power) = grant.map(|power| power.union(had)).filter(|&power| power != had) {
            next.moveset = Some(Arc::new(Moveset::new(level.abilities(), level.tuning(), power)));
        }
    }
    let Some((guy, done)) = next.active.split_last_mut() else { return };
    let mut scene = Scene::of(done, before, next.buttons, next.has_strays, grid);
    if before.awaits_input() {
        scene.memory.to_mut().set_flag(AWAITS_INPUT, false);
    }
    scene.deliver(&next.mail, guy, overhear);
    // A warp is no motion: nothing is drawn or met on the way.
    guy.moved -= scene.warp.unwrap_or_default();
    next.has_warped = scene.warp.is_some();
    std::mem::swap(&mut next.trail, &mut scene.trail);
    if let Cow::Owned(memory) = &mut scene.memory {
        std::mem::swap(&mut next.memory, memory);
    }
    scene.leave(|to| to == level.guy, &mut next.mail, &mut next.cues);
}

impl Scene<'_> {
    /// Updates `entity`, with its share of `mail`.
    #[inline(always)]
    fn deliver(&mut self, mail: &Posted, entity: &mut Entity, mut overhear: impl FnMut(Id, &Posted)) {
        let (has_mail, earlier) = (mail.iter().any(|(to, _)| *to == entity.id), self.outbox.len());
        if has_mail {
            self.mail = merged(mail, entity);
        }
        self.update_in_place(entity);
        overhear(entity.id, &self.outbox[earlier..]);
        if has_mail {
            self.mail = Mail::NONE;
        }
    }

    /// Ends a phase: takes away the mail that `is_read`, and hands on what was posted.
    #[inline]
    fn leave(&mut self, is_read: impl Fn(Id) -> bool, mail: &mut ThinVec<(Id, Mail)>, cues: &mut ThinVec<(Cue, Id)>) {
        if !(mail.is_empty() && self.outbox.is_empty() && self.cues.is_empty()) {
            mail.retain(|&(to, _)| !is_read(to));
            hand_on(&mut self.outbox, mail);
            hand_on(&mut self.cues, cues);
        }
    }
}

/// Appends, with no copying if there is nothing there yet.
#[inline]
fn hand_on<T>(from: &mut ThinVec<T>, to: &mut ThinVec<T>) {
    if to.is_empty() { std::mem::swap(from, to) } else { to.append(from) }
}
