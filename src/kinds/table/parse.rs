//! Reads the text of a table's `states`. Each line is a state's name, a colon, and clauses with commas between them.

use std::ops::RangeInclusive;

use super::states::{Action, Event, Exit, GONE, Motion, State, Switching};
use super::{TableError, is_name};
use crate::rules::{Burst, Cue, FilePosition, Mode, Note, Problem, Solidity, unknown_name, unknown_name_meaning};

const MAX_STATES: usize = 32;
const MAX_CLAUSES: usize = 24;
const ARROWS: [&str; 3] = ["->", "=>", "\u{2192}"];
const GONE_NAME: &str = "gone";

const SPEEDS: RangeInclusive<f64> = 0.0..=60.0;
const SIGNED_SPEEDS: RangeInclusive<f64> = -60.0..=60.0;
const HEIGHTS: RangeInclusive<f64> = 0.25..=64.0;
const DISTANCES: RangeInclusive<f64> = 0.0..=1000.0;
const SECONDS: RangeInclusive<f64> = 0.0..=3600.0;

/// How each clause that isn't an exit is written.
const CLAUSES: [&str; 16] = [
    "fall",
    "walk SPEED",
    "chase SPEED",
    "hop HEIGHT SPEED",
    "fly FORWARD DOWN",
    "home",
    "solid",
    "oneway",
    "hurts",
    "bounce HEIGHT",
    "set TAG",
    "clear TAG",
    "flip TAG",
    "emit KIND",
    "coin",
    "sound CUE",
];
/// How each event is written.
const EVENTS: [&str; 13] = [
    "after SECONDS",
    "near TILES",
    "far TILES",
    "touched",
    "stomped",
    "stood",
    "bumped",
    "hit",
    "jumped",
    "landed",
    "blocked",
    "if TAG",
    "unless TAG",
];

#[rustfmt::skip]
const SOUNDS: [Cue; 17] = [
    Cue::Jump, Cue::Land, Cue::Dash, Cue::Coin, Cue::Stomp, Cue::Spring, Cue::Death, Cue::Win, Cue::Checkpoint, Cue::Key,
    Cue::Door, Cue::Crumble, Cue::Shot,
    Cue::new("click", &[Note::hiss(3000, 1500, 25), Note::sine(520, 780, 70)]).with(Burst::dust(4, 10)),
    Cue::new("tick", &[Note::sine(1200, 900, 30).loud(6)]),
    Cue::new("boing", &[Note::sine(200, 420, 110).loud(12)]).with(Burst::dust(4, 10)),
    Cue::new("roar", &[Note::reed(150, 60, 400).loud(28), Note::hiss(900, 200, 350).loud(18)]).jolt(80),
];

/// One line of `states`, and where it is in its file.
struct Line<'a> {
    text: &'a str,
    /// Where `text` begins, if it was typed just as it reads.
    start: Option<FilePosition>,
    /// Where the whole of `states` begins.
    fallback: Option<FilePosition>,
}

impl Line<'_> {
    /// Returns where `piece`, which is a slice of this line, is in the file.
    fn place_of(&self, piece: &str) -> Option<FilePosition> {
        let offset = piece.as_ptr().addr() - self.text.as_ptr().addr();
        self.start.as_ref().map(|start| start.advanced(offset)).or(self.fallback.clone())
    }

    fn error(&self, piece: &str, error: TableError) -> Problem {
        Problem::new(error).at(self.place_of(piece))
    }
}

/// Reads `text`, which was typed at `place`.
pub fn read_states(text: &str, place: Option<FilePosition>) -> Result<Vec<State>, Problem> {
    let lines = split_lines(text, &place)?;
    let mut states: Vec<State> = Vec::new();
    for line in &lines {
        let state = read_name(line)?;
        if let Some(earlier) = states.iter().find(|earlier| earlier.mode == state.mode) {
            let error = TableError::StateNamedTwice { first: earlier.name.clone(), second: state.name };
            return Err(line.error(line.text, error));
        }
        states.push(state);
    }
    let names: Vec<String> = states.iter().map(|state| state.name.clone()).collect();
    for (state, line) in states.iter_mut().zip(&lines) {
        let (_, clauses) = line.text.split_once(':').unwrap_or_default();
        for (index, clause) in clauses.split(',').map(str::trim).filter(|clause| !clause.is_empty()).enumerate() {
            if index == MAX_CLAUSES {
                return Err(line.error(clause, TableError::TooManyClauses { limit: MAX_CLAUSES }));
            }
            match ARROWS.iter().find_map(|arrow| clause.split_once(arrow)) {
                Some((event, to)) => {
                    let event = read_event(&Clause::read(event, line, true)?)?;
                    state.exits.push(Exit { event, to: find_state(to.trim(), &names, line)? });
                }
                None => add_clause(state, &Clause::read(clause, line, false)?)?,
            }
        }
    }
    Ok(states)
}

/// Returns the lines of `text` that aren't blank, without their comments.
fn split_lines<'a>(text: &'a str, place: &Option<FilePosition>) -> Result<Vec<Line<'a>>, Problem> {
    let mut lines = Vec::new();
    let mut search_from = place.clone();
    for whole_line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let start = search_from.and_then(|from| from.find(whole_line));
        search_from = start.as_ref().map(|start| start.advanced(whole_line.len()));
        let text = whole_line.split('#').next().unwrap_or_default();
        if text.is_empty() {
            continue;
        }
        let line = Line { text, start, fallback: place.clone() };
        if lines.len() == MAX_STATES {
            return Err(line.error(text, TableError::TooManyStates { limit: MAX_STATES }));
        }
        lines.push(line);
    }
    if lines.is_empty() {
        return Err(Problem::new(TableError::NoStates).at(place.clone()));
    }
    Ok(lines)
}

/// Returns a state with the name that `line` begins with, and no clauses.
fn read_name(line: &Line) -> Result<State, Problem> {
    let name = line.text.split_once(':').map(|(name, _)| name.trim().to_lowercase()).filter(|name| is_name(name));
    let name = name.ok_or_else(|| line.error(line.text, TableError::NoStateName))?;
    let mode = Mode::shortened(&name);
    if mode == GONE {
        return Err(line.error(line.text, TableError::GoneIsBuiltIn));
    }
    let (actions, exits) = (Vec::new(), Vec::new());
    Ok(State { name, mode, motion: None, solidity: Solidity::None, hurts: false, bounce: None, actions, exits })
}

/// Returns the index of the state called `typed`, or `None` for `gone`.
fn find_state(typed: &str, names: &[String], line: &Line) -> Result<Option<usize>, Problem> {
    if typed.split_whitespace().count() != 1 {
        return Err(line.error(typed, TableError::NoStateAfterArrow));
    }
    let name = typed.to_lowercase();
    match names.iter().position(|known| *known == name) {
        None if name != GONE_NAME => {
            let known = names.iter().map(String::as_str).chain([GONE_NAME]);
            Err(unknown_name("state", typed, known).at(line.place_of(typed)))
        }
        index => Ok(index),
    }
}

/// A clause whose first word is known, and which has the right number of words after that.
struct Clause<'a> {
    line: &'a Line<'a>,
    usage: &'static str,
    words: Vec<&'a str>,
}

impl<'a> Clause<'a> {
    /// Reads `text`, which comes before an arrow if it `has_arrow`.
    fn read(text: &'a str, line: &'a Line, has_arrow: bool) -> Result<Self, Problem> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let first = words.first().copied().unwrap_or(text);
        let find =
            |usages: &[&'static str]| usages.iter().copied().find(|usage| keyword(usage).eq_ignore_ascii_case(first));
        let usage = match (find(&CLAUSES), find(&EVENTS)) {
            (Some(_), _) if has_arrow => Err(line.error(first, TableError::ArrowWithoutEvent { word: first.into() })),
            (_, Some(usage)) if !has_arrow => Err(line.error(first, TableError::EventWithoutArrow { usage })),
            (Some(usage), _) | (_, Some(usage)) => Ok(usage),
            (None, None) => {
                let (what, usages) = if has_arrow { ("event", &EVENTS[..]) } else { ("word", &CLAUSES[..]) };
                let known = usages.iter().copied().map(keyword);
                Err(unknown_name_meaning(what, first, known, usual_word_for(first)).at(line.place_of(first)))
            }
        }?;
        let word_count = usage.split(' ').count();
        if words.len() < word_count {
            return Err(line.error(first, TableError::TooFewWords { usage }));
        }
        if let Some(extra) = words.get(word_count) {
            return Err(line.error(extra, TableError::TooManyWords { usage }));
        }
        Ok(Self { line, usage, words })
    }

    fn number(&self, index: usize, range: RangeInclusive<f64>) -> Result<f64, Problem> {
        let typed = self.words[index];
        let number = typed.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.line.error(typed, TableError::BadNumber { usage: self.usage, typed: typed.into(), range })
        })
    }

    /// Returns the name that follows the first word, in lower case and without any quotes.
    fn name(&self) -> String {
        self.words[1].trim_matches(['"', '\'']).to_lowercase()
    }

    fn error(&self, error: TableError) -> Problem {
        self.line.error(self.words[0], error)
    }
}

fn keyword(usage: &'static str) -> &'static str {
    usage.split(' ').next().unwrap_or(usage)
}

/// Returns the word of a table that means what `typed` usually does.
fn usual_word_for(typed: &str) -> Option<&'static str> {
    Some(match typed.to_lowercase().as_str() {
        "kill" | "kills" | "deadly" | "damage" => "hurts",
        "patrol" | "run" | "move" => "walk",
        "follow" | "hunt" => "chase",
        "jump" => "hop",
        "shoot" | "spawn" | "fire" => "emit",
        "toggle" => "flip",
        "wait" | "timer" => "after",
        "shot" | "attacked" => "hit",
        "when" => "if",
        _ => return None,
    })
}

fn read_event(clause: &Clause) -> Result<Event, Problem> {
    Ok(match keyword(clause.usage) {
        "after" => Event::After(clause.number(1, SECONDS)?),
        "near" => Event::Near(clause.number(1, DISTANCES)?),
        "far" => Event::Far(clause.number(1, DISTANCES)?),
        "touched" => Event::Touched,
        "stomped" => Event::Stomped,
        "stood" => Event::Stood,
        "bumped" => Event::Bumped,
        "hit" => Event::Hit,
        "jumped" => Event::Jumped,
        "landed" => Event::Landed,
        "blocked" => Event::Blocked,
        "if" => Event::If(clause.name()),
        "unless" => Event::Unless(clause.name()),
        other => unreachable!("`{other}` isn't among the events"),
    })
}

fn add_clause(state: &mut State, clause: &Clause) -> Result<(), Problem> {
    match keyword(clause.usage) {
        word @ ("solid" | "oneway") => {
            let solidity = if word == "solid" { Solidity::Solid } else { Solidity::OneWay };
            if ![Solidity::None, solidity].contains(&state.solidity) {
                return Err(clause.error(TableError::SolidAndOneWay));
            }
            state.solidity = solidity;
        }
        "hurts" => state.hurts = true,
        "bounce" => state.bounce = Some(clause.number(1, HEIGHTS)?),
        "set" => state.actions.push(Action::Switch(Switching::Set, clause.name())),
        "clear" => state.actions.push(Action::Switch(Switching::Clear, clause.name())),
        "flip" => state.actions.push(Action::Switch(Switching::Flip, clause.name())),
        "emit" => state.actions.push(Action::Emit(clause.name(), clause.line.place_of(clause.words[1]))),
        "coin" => state.actions.push(Action::Coin),
        "sound" => state.actions.push(Action::Sound(read_sound(clause)?)),
        _ if state.motion.is_some() => return Err(clause.error(TableError::TwoMotions)),
        _ => state.motion = Some(read_motion(clause)?),
    }
    Ok(())
}

fn read_sound(clause: &Clause) -> Result<Cue, Problem> {
    let name = clause.name();
    let unknown =
        || unknown_name("sound", &name, SOUNDS.map(|cue| cue.name())).at(clause.line.place_of(clause.words[1]));
    SOUNDS.into_iter().find(|cue| cue.name() == name).ok_or_else(unknown)
}

fn read_motion(clause: &Clause) -> Result<Motion, Problem> {
    Ok(match keyword(clause.usage) {
        "fall" => Motion::Fall,
        "walk" => Motion::Walk { speed: clause.number(1, SPEEDS)? },
        "chase" => Motion::Chase { speed: clause.number(1, SPEEDS)? },
        "hop" => Motion::Hop { height: clause.number(1, HEIGHTS)?, speed: clause.number(2, SPEEDS)? },
        "fly" => Motion::Fly { forward: clause.number(1, SIGNED_SPEEDS)?, down: clause.number(2, SIGNED_SPEEDS)? },
        "home" => Motion::Home,
        other => unreachable!("`{other}` isn't among the motions"),
    })
}
