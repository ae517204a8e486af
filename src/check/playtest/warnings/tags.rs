//! Finds tags that join nothing: a door that waits for a key which isn't there, or a switch that nothing waits for.

use std::collections::BTreeMap;

use glam::IVec2;

use crate::check::playtest::changes::player_cell;
use crate::check::playtest::findings::{Finding, FindingKind, TagFault};
use crate::rules::{Aid, Buttons, GameState, Level, Part, Value, states_along};
use crate::timeline::Tape;

/// A tag that is within this many typing mistakes of another was probably meant to be it.
const MAX_TYPOS: usize = 2;

/// Returns a finding for each tag that only one end of a link has. Its run is the start of `win`, if there is one.
pub fn unused_tags(start: &GameState, win: Option<&Tape<Buttons>>) -> Vec<Finding> {
    let level = start.level();
    // The first entity that sets each tag, and the first that waits for it.
    let mut setters: BTreeMap<String, &Part> = BTreeMap::new();
    let mut waiters: BTreeMap<String, &Part> = BTreeMap::new();
    for part in level.parts() {
        if let Some(tag) = &part.tag {
            setters.entry(tag.clone()).or_insert(part);
        } else if let Some(facts) = &part.declared.states {
            for tag in &facts.tags_read {
                waiters.entry(tag.clone()).or_insert(part);
            }
        } else if part.declared.is_controlled {
            continue;
        } else if let Some(tag) = awaited_tag(part, level) {
            waiters.entry(tag).or_insert(part);
        }
    }
    // An entity that declares nothing may be waiting for any tag.
    let has_undeclared = level.parts().iter().any(|part| part.declared.aid == Aid::Unknown);
    let mut spare_tags: Vec<&String> =
        setters.keys().filter(|&tag| !waiters.contains_key(tag) && !has_undeclared).collect();
    let unset_tags: Vec<&String> = waiters.keys().filter(|&tag| !setters.contains_key(tag)).collect();

    let finding = |part: &Part, tag: &String, fault: TagFault, suggestion: Option<&String>| {
        let cell = part.thing_index.map_or(part.entity.body(), |thing| level.spec().things[thing].area).standing_cell();
        let kind = FindingKind::Unused { kind: part.kind, tag: tag.clone(), fault, suggestion: suggestion.cloned() };
        Finding::new(kind, cell, start.clone(), win.map(|win| run_nearest_to(cell, start, win)).unwrap_or_default())
    };
    let mut findings = Vec::new();
    for &tag in &unset_tags {
        // Two loose ends are most likely one mistake, even if their names aren't alike.
        let only_spare = (unset_tags.len() == 1 && spare_tags.len() == 1).then(|| spare_tags[0]);
        let suggestion =
            similar_tag(tag, spare_tags.iter().copied()).or(only_spare).or_else(|| similar_tag(tag, setters.keys()));
        spare_tags.retain(|&spare| Some(spare) != suggestion);
        findings.push(finding(waiters[tag], tag, TagFault::NeverSet, suggestion));
    }
    for tag in spare_tags {
        findings.push(finding(setters[tag], tag, TagFault::NeverAwaited, similar_tag(tag, waiters.keys())));
    }
    findings
}

/// Returns the tag that the entity of `part` waits for: the one that it declares, or else its `tag` parameter.
fn awaited_tag(part: &Part, level: &Level) -> Option<String> {
    if part.declared.needs_tag.is_some() {
        return part.declared.needs_tag.clone();
    }
    Some(match &level.spec().things[part.thing_index?].parameters.get("tag")?.value {
        Value::Text(text) => text.to_lowercase(),
        other => other.to_string(),
    })
}

/// Returns the one of `candidates` that `tag` is most likely to be a slip for.
fn similar_tag<'a>(tag: &str, candidates: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    let typos = |candidate: &&String| strsim::damerau_levenshtein(tag, candidate);
    candidates.min_by_key(typos).filter(|candidate| typos(candidate) <= MAX_TYPOS.min(tag.chars().count() / 2))
}

/// Returns `run` up to the tick at which the player is nearest to `cell`.
fn run_nearest_to(cell: IVec2, start: &GameState, run: &Tape<Buttons>) -> Tape<Buttons> {
    let nearest = states_along(start, run.inputs()).min_by_key(|state| player_cell(state).manhattan_distance(cell));
    let mut run = run.clone();
    run.truncate(nearest.map_or(0, |state| state.tick()));
    run
}
