//! Looks for wins without each thing that a level offers.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;

use super::findings::{Finding, FindingKind};
use super::purse::PlaytestBudget;
use crate::check::budget::Budget;
use crate::check::declared::moving_axes;
use crate::check::verdict::verdict_from;
use crate::check::winning::DEATH_NEED;
use crate::rules::{
    AbilityInstance, Aid, Buttons, GameState, Id, Level, NamedAid, Part, Problem, Range, Reach, Status, Thing, Value,
    step_with, unknown_name,
};
use crate::timeline::Tape;

/// Turns of getting no nearer, for what is only offered and for what is needed.
const PATIENCE: [u32; 2] = [4_000, 12_000];
/// A kind that comes in more sorts than this is tried only as a whole, and by what `needs` names.
const MOST_SORTS: usize = 8;

/// Some help that a win may do without.
pub struct Offer {
    name: String,
    /// What follows "without".
    words: String,
    /// With none, it is a move.
    parts: Vec<Id>,
    /// The kind that it is a part of. If he can do without all of that, this isn't news.
    within: Option<&'static str>,
    is_needed: bool,
}

/// Each move, each kind that helps, and each tag and legend key that is only some of its kind.
pub fn offers(level: &Level) -> Result<Vec<Offer>, Problem> {
    let offer = |name: &str, words, parts, within| Offer { name: name.into(), words, parts, within, is_needed: false };
    let is_needed = |name: &str| level.spec().needs.iter().any(|need| is_called(name, &need.name));
    let best = level.best_moveset();
    let carries =
        |it: &AbilityInstance| level.material(it.material).is_some_and(|material| material.conveyor_speed != 0);
    let helps = best.declared_reaches(level.abilities()).filter(|(it, reach)| {
        *reach != Reach::nothing() || it.moves.buttons != Buttons::NONE || carries(it) || is_needed(it.name)
    });
    let mut offers: Vec<Offer> =
        helps.map(|(it, _)| offer(it.name, format!("`{}`", it.name), Vec::new(), None)).collect();
    let mut named = BTreeSet::new();
    offers.retain(|offer| named.insert(offer.name.clone()));

    let mut kinds: BTreeMap<&'static str, Vec<&Part>> = BTreeMap::new();
    for part in level.parts() {
        if is_help(part) || is_needed(part.kind) && may_help_indirectly(part) {
            kinds.entry(part.kind).or_default().push(part);
        }
    }
    for (kind, parts) in kinds {
        let ids = |parts: &[&Part]| parts.iter().map(|part| part.entity.id).collect();
        let article = |count: usize| if count > 1 { "any" } else { "the" };
        offers.push(offer(kind, format!("{} {kind}", article(parts.len())), ids(&parts), None));
        let mut sorts: BTreeMap<(bool, String), Vec<&Part>> = BTreeMap::new();
        for (part, thing) in parts.iter().filter_map(|part| Some((*part, &level.spec().things[part.thing_index?]))) {
            let tag = thing.parameters.get("tag").filter(|_| part.tag.is_some()).map(|tag| match &tag.value {
                Value::Text(text) => text.clone(),
                other => other.to_string(),
            });
            let names =
                tag.map(|tag| (false, tag)).into_iter().chain(thing.key.iter().map(|key| (true, key.to_string())));
            names.for_each(|name| sorts.entry(name).or_default().push(part));
        }
        let (are_few, first) = (sorts.len() <= 2 * MOST_SORTS, offers.len() - 1);
        for ((is_key, name), parts) in sorts {
            let is_new = are_few && offers[first..].iter().all(|offer| offer.parts != ids(&parts));
            let words = format!("{} {kind} {}`{name}`", article(parts.len()), if is_key { "" } else { "tagged " });
            offers.extend((is_new || is_needed(&name)).then(|| offer(&name, words, ids(&parts), Some(kind))));
        }
    }
    offers.iter_mut().for_each(|offer| offer.is_needed = is_needed(&offer.name));

    // What the level lacks altogether is skipped by every run.
    for need in level
        .spec()
        .needs
        .iter()
        .filter(|need| !offers.iter().any(|offer| is_called(&offer.name, &need.name)))
        .collect::<Vec<_>>()
    {
        let lacking = level
            .kinds()
            .placeable()
            .map(|kind| kind.name())
            .filter(|&kind| level.parts().iter().all(|it| it.kind != kind));
        let lacking: Vec<&str> =
            lacking.chain(level.kinds().abilities().iter().map(|it| it.name())).chain([DEATH_NEED]).collect();
        let Some(&name) = lacking.iter().find(|name| is_called(name, &need.name)) else {
            return Err(no_such_need(level, &need.name, &offers).at(need.place.clone()));
        };
        let words = if name == DEATH_NEED { "dying".into() } else { format!("`{name}`, which the level doesn't have") };
        offers.push(Offer { is_needed: true, ..offer(name, words, Vec::new(), None) });
    }
    drop_the_optional(level, offers)
}

/// One list may serve a whole game, so a name needn't be of anything in this level, and `needs` overrules it.
fn drop_the_optional(level: &Level, mut offers: Vec<Offer>) -> Result<Vec<Offer>, Problem> {
    for NamedAid { name, place } in &level.spec().optional {
        let moves = level.kinds().abilities().iter().map(|it| it.name());
        let helps = BTreeSet::from_iter(moves.chain(offers.iter().map(|offer| offer.name.as_str())));
        let mut known = level.kinds().placeable().map(|it| it.name()).chain(helps.iter().copied());
        if name.chars().count() > 1 && !known.any(|known| is_called(known, name)) {
            return Err(unknown_name("help", name, helps).at(place.clone()));
        }
    }
    let is_optional = |name: &str| level.spec().optional.iter().any(|it| is_called(name, &it.name));
    offers.retain(|offer| offer.is_needed || !(is_optional(&offer.name) || offer.within.is_some_and(is_optional)));
    Ok(offers)
}

fn no_such_need(level: &Level, name: &str, offers: &[Offer]) -> Problem {
    let is_it = |it: &&Thing| is_called(&it.kind, name) || it.key.as_deref().is_some_and(|key| is_called(key, name));
    match level.spec().things.iter().find(is_it) {
        _ if is_called("ladder", name) => Problem::new("ladders are needed by the name of their move, `climb`"),
        Some(Thing { kind, .. }) => Problem::new(format!(
            "a {kind} is no help that a win could do without; `needs` names a move, or what lifts him or opens a door"
        )),
        None => unknown_name("need", name, offers.iter().map(|offer| offer.name.as_str()).chain([DEATH_NEED])),
    }
}

/// A glyph's case counts, and a word's doesn't.
fn is_called(name: &str, typed: &str) -> bool {
    name == typed || name.chars().count() > 1 && name.to_lowercase() == typed.to_lowercase()
}

/// A solid that only waits for a lock is in the way, and no help.
fn is_help(part: &Part) -> bool {
    let is_locked = part.declared.needs_tag.is_some() || part.declared.needs_coins > 0;
    match (part.declared.aid, part.declared.range) {
        (Aid::Footing, Range::Within(range)) => !is_locked || moving_axes(part, range).any(),
        (Aid::Nothing, _) => part.tag.is_some(),
        (aid, _) => !matches!(aid, Aid::Wins | Aid::Checkpoint | Aid::Unknown),
    }
}

/// Whether a placed thing may act on others, as a lever does, whatever it declares that it does for the player.
fn may_help_indirectly(part: &Part) -> bool {
    part.thing_index.is_some()
        && !part.declared.meets_only_the_guy
        && !matches!(part.declared.aid, Aid::Wins | Aid::Checkpoint)
}

pub fn find(start: &GameState, win: &Tape<Buttons>, offers: &[Offer], purse: &PlaytestBudget) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    // With no states left, the wins that are known can still be tried.
    for offer in offers.iter().take_while(|_| !purse.is_empty() || purse.budget().for_proof().poll().is_ok()) {
        let is_skipped =
            |kind| findings.iter().any(|it| matches!(&it.kind, FindingKind::Skip { without, .. } if without == kind));
        if offer.is_needed || !offer.within.is_some_and(is_skipped) {
            let earlier: Vec<&Tape<Buttons>> = [win].into_iter().chain(findings.iter().map(|it| &it.tape)).collect();
            findings.extend(without(offer, start, &earlier, purse));
        }
    }
    findings.sort_by_key(|finding| !finding.is_error());
    findings
}

/// `earlier` holds wins that may do, from the verdict's on.
fn without(offer: &Offer, start: &GameState, earlier: &[&Tape<Buttons>], purse: &PlaytestBudget) -> Option<Finding> {
    let moves = offer.parts.is_empty().then_some(offer.name.as_str());
    let denied = GameState::new(start.level().with_help_forbidden(&offer.parts, moves)?);
    let removed = GameState::new(start.level().with_help_removed(&offer.parts, moves)?);
    // Denying sees only direct help. A shot, a lever or a hook helps by way of something else, which removing shows.
    let wins = |tape: &Tape<Buttons>| {
        [&denied, &removed, start].into_iter().all(|start| first_end(start, tape).status() == Status::Won)
    };
    let search_in = |start: &GameState| {
        let find = |budget: Budget| verdict_from(start, budget.for_deathless_win());
        let report = (!purse.is_empty()).then(|| purse.verdict(PATIENCE[usize::from(offer.is_needed)], 2, find))?;
        report.tape().cloned()
    };
    let search = || {
        let tape = search_in(&denied)?;
        if wins(&tape) { Some(tape) } else { search_in(&removed).filter(wins) }
    };
    let tape = earlier.iter().find(|tape| wins(tape)).map(|&tape| tape.clone()).or_else(search)?;
    // A move is marked where the verdict's run needed it.
    let used_at = Some(first_end(&denied, earlier[0])).filter(|end| end.status() == Status::Dead);
    let used_at = used_at.map_or(start.level().start(), |end| end.guy().body().standing_cell());
    let cells = offer.parts.iter().map(|&id| start.entity(id).body().standing_cell());
    let cell: IVec2 = cells.min_by_key(|cell| (cell - used_at).abs().element_sum()).unwrap_or(used_at);
    let text = format!(
        "he can win without {}{}",
        offer.words,
        if offer.is_needed { ", and `needs` says that he mustn't" } else { "" }
    );
    let kind = FindingKind::Skip { without: offer.name.clone(), is_needed: offer.is_needed };
    Some(Finding {
        kind,
        cell: cell.clamp(IVec2::ZERO, start.level().terrain().size() - 1),
        text,
        start: start.clone(),
        tape,
    })
}

/// The state at his first death or win, or else the last.
fn first_end(start: &GameState, tape: &Tape<Buttons>) -> GameState {
    let mut state = start.clone();
    for buttons in tape.inputs() {
        if state.status() == Status::Playing {
            state = step_with(&state, buttons);
        }
    }
    state
}
