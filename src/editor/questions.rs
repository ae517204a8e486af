//! Asks the designer what only the code of a map's game knows: its ground, start, goal and moves, and what an object is.
//!
//! The questions follow from what the level still assumes or doubts, so each goes away once its answer is in a legend.

use std::collections::BTreeSet;

use glam::IVec2;

use super::project::{Project, Scope};
use super::session::Session;
use crate::check::has_goal;
use crate::format::edits::LegendEdit;
use crate::format::map::level::assumptions::MapGuess;
use crate::format::{MapDefect, PieceId, RoleMap};
use crate::rules::{Doubt, Level, Problem, TILE, Topic, Value, cell_of};

/// The most objects that are offered as the start or as the goal.
const MAX_CANDIDATES: usize = 4;
/// The roles that are offered for a piece in doubt, from the most common.
const COMMON_ROLES: [&str; 9] = ["empty", "walker", "coin", "spikes", "solid", "oneway", "ladder", "spring", "brick"];

#[derive(Clone, PartialEq)]
pub enum Question {
    Ground,
    Start,
    Goal,
    Lock,
    Moves,
    /// What is the piece that keeps the verdict unknown?
    Piece(Doubt),
}

/// What an answer says. It displays as the words on its button.
pub enum Choice {
    GroundLayers(Vec<String>),
    /// The place that boxhop has guessed.
    Guessed(IVec2),
    /// One of several starts that the map marks.
    Marked(IVec2),
    /// A piece with no role, as a doubt names it.
    Piece(String),
    RightEdge,
    GoalNeeds(&'static str),
    Role(&'static str),
    /// No piece that is in doubt matters.
    AllHarmless,
}

pub struct Answer {
    pub choice: Choice,
    /// What lights up on the map.
    pub preview: Preview,
    change: Change,
}

/// The cell of the level and the pieces of the map that an answer is about.
#[derive(Clone, Default)]
pub struct Preview {
    pub cell: Option<IVec2>,
    pub pieces: BTreeSet<PieceId>,
}

enum Change {
    Legend(Vec<LegendEdit>),
    /// A setting for every map of the game.
    SharedSetting(&'static str, &'static str),
}

impl Session {
    /// Lists the questions about the open map, in the order in which to ask them.
    pub fn questions(&self) -> Vec<Question> {
        let Some(map) = self.project.roles() else { return Vec::new() };
        let Some(level) = self.project.level() else {
            let lacks_ground = matches!(map.defect, Some(MapDefect::NoGround | MapDefect::NoAir));
            return if lacks_ground { vec![Question::Ground] } else { Vec::new() };
        };
        let spec = level.spec();
        let has_several_starts = spec.doubts.iter().any(|doubt| doubt.area.is_none());
        let mut questions = Vec::new();
        for (question, is_open) in [
            (Question::Ground, spec.assumes(Topic::Ground)),
            (Question::Start, spec.assumes(Topic::Start) || has_several_starts),
            (Question::Goal, spec.assumes(Topic::Goal) || !has_goal(level)),
            (Question::Lock, spec.assumes(Topic::Lock)),
            (Question::Moves, spec.assumes(Topic::Moves)),
        ] {
            if is_open {
                questions.push(question);
            }
        }
        if let Some(doubt) = self.results.report().and_then(|playtest| playtest.report.doubt())
            && doubt.area.is_some()
        {
            questions.push(Question::Piece(doubt.clone()));
        }
        questions
    }

    /// Puts the start or the goal, as `role` says, in a `cell` of a map's level. If an object of which the map has only one is
    /// there, the object is given that role, so that the answer holds for other maps too.
    pub fn mark(&mut self, role: &'static str, cell: IVec2) {
        let project = &self.project;
        let Some(map) = project.roles() else { return };
        let doubts = project.level().map_or(&[][..], |level| &level.spec().doubts);
        let is_clicked = |doubt: &&Doubt| {
            let (first, last) = doubt.area.unwrap_or_default().cell_span();
            doubt.is_object && cell.clamp(first, last.max(first)) == cell && (last - first).max_element() < 4
        };
        let object = doubts
            .iter()
            .find(is_clicked)
            .filter(|_| project.setting_sources().iter().all(|source| !source.contains(&[role])));
        let answer = match object {
            Some(object) => Answer::for_piece(role, object, project, map),
            None => Answer::for_cell(Choice::Marked(cell), role, cell, project, map),
        };
        self.edit(None, |project| answer.apply(project));
    }
}

impl Question {
    /// Returns `"start"` or `"goal"`, if a click on the map answers this question by placing that.
    pub fn role_to_place(&self) -> Option<&'static str> {
        match self {
            Self::Start => Some("start"),
            Self::Goal => Some("goal"),
            _ => None,
        }
    }

    /// Lists the answers that one click gives, beginning with the best guess. The moves are typed instead.
    pub fn answers(&self, project: &Project) -> Vec<Answer> {
        let Some(map) = project.roles() else { return Vec::new() };
        match (self, project.level()) {
            (Self::Ground, _) => ground_answers(map),
            (Self::Start, Some(level)) => start_answers(level, project, map),
            (Self::Goal, Some(level)) => goal_answers(level, project, map),
            (Self::Lock, Some(level)) => lock_answers(level),
            (Self::Piece(doubt), Some(level)) => piece_answers(doubt, level, map),
            (Self::Moves, _) | (_, None) => Vec::new(),
        }
    }
}

fn ground_answers(map: &RoleMap) -> Vec<Answer> {
    let answers = map.ground_choices.iter().map(|ground| Answer {
        choice: Choice::GroundLayers(ground.layers.clone()),
        preview: Preview { cell: None, pieces: ground.pieces.clone() },
        change: Change::Legend(ground.edits.clone()),
    });
    answers.collect()
}

fn start_answers(level: &Level, project: &Project, map: &RoleMap) -> Vec<Answer> {
    let spec = level.spec();
    let mut answers = Vec::new();
    for &feet in spec.doubts.iter().flat_map(|doubt| &doubt.possible_starts).take(2 * MAX_CANDIDATES) {
        let cell = cell_of(feet - IVec2::Y);
        answers.push(Answer::for_cell(Choice::Marked(cell), "start", cell, project, map));
    }
    if answers.is_empty() {
        answers.push(Answer::for_guess("start", level.start(), project, map));
        let guessed = level.start() * TILE;
        let nearest_first = spec.rare_pieces_furthest_from(guessed).into_iter().rev().filter(|doubt| doubt.is_object);
        answers.extend(nearest_first.take(MAX_CANDIDATES).map(|doubt| Answer::for_piece("start", doubt, project, map)));
    }
    answers
}

fn goal_answers(level: &Level, project: &Project, map: &RoleMap) -> Vec<Answer> {
    let mut answers = Vec::new();
    if let Some(&cell) = map.goals.first() {
        answers.push(Answer::for_guess("goal", cell + project.sky_above_map(), project, map));
    }
    let candidates = level.spec().rare_pieces_furthest_from(level.start() * TILE);
    answers.extend(
        candidates.into_iter().take(MAX_CANDIDATES).map(|doubt| Answer::for_piece("goal", doubt, project, map)),
    );
    let change = Change::SharedSetting("goal", "right-edge");
    let cell = Some(level.start().with_x(level.terrain().size().x - 1));
    answers.push(Answer { choice: Choice::RightEdge, preview: Preview { cell, ..Preview::default() }, change });
    answers
}

fn lock_answers(level: &Level) -> Vec<Answer> {
    let things = &level.spec().things;
    let mut answers = Vec::new();
    let mut choices = [("key", "key"), ("coins", "coin"), ("nothing", "goal")];
    let mut guesses = level.spec().assumptions.iter().map(|assumption| assumption.statement.detail());
    if !guesses.any(|guess| matches!(guess, Some(MapGuess::GoalNeedsKey))) {
        choices.rotate_right(1);
    }
    for (needs, kind) in choices {
        if let Some(thing) = things.iter().find(|thing| thing.kind == kind) {
            let preview = Preview { cell: Some(thing.area.standing_cell()), ..Preview::default() };
            answers.push(Answer {
                choice: Choice::GoalNeeds(needs),
                preview,
                change: Change::SharedSetting("goal_needs", needs),
            });
        }
    }
    answers
}

fn piece_answers(doubt: &Doubt, level: &Level, map: &RoleMap) -> Vec<Answer> {
    let preview = Preview { cell: doubt.area.map(|area| area.standing_cell()), pieces: map.selected_by(&doubt.key) };
    let mut answers = Vec::new();
    for role in COMMON_ROLES {
        let change = Change::Legend(vec![LegendEdit::SetRole(doubt.key.clone(), role)]);
        answers.push(Answer { choice: Choice::Role(role), preview: preview.clone(), change });
    }
    // Ground that may be breakable is in doubt too, and must not be taken away.
    let is_left_out = |key: &&String| map.selected_by(key).iter().all(|&piece| map.roles[piece].role == "empty");
    let all_keys: BTreeSet<&String> =
        level.spec().doubts.iter().map(|doubt| &doubt.key).filter(|key| !key.is_empty()).collect();
    if all_keys.len() > 1 {
        let keys: Vec<&String> = all_keys.into_iter().filter(is_left_out).collect();
        let pieces = keys.iter().flat_map(|key| map.selected_by(key)).collect();
        let change = Change::Legend(keys.into_iter().map(|key| LegendEdit::SetRole(key.clone(), "empty")).collect());
        answers.push(Answer { choice: Choice::AllHarmless, preview: Preview { cell: None, pieces }, change });
    }
    answers
}

impl Answer {
    /// Makes the answer that puts the start or the goal in a `cell` of the level.
    fn for_cell(choice: Choice, role: &'static str, cell: IVec2, project: &Project, map: &RoleMap) -> Self {
        let cell_in_map = (cell - project.sky_above_map()).clamp(IVec2::ZERO, map.size() - 1);
        let change = Change::Legend(map.edits_to_mark(role, cell_in_map));
        Self { choice, preview: Preview { cell: Some(cell), ..Preview::default() }, change }
    }

    /// Makes the answer that confirms the guess at the start or the goal, which is in `cell`. A guess from a name is confirmed
    /// by that name, unless other pieces have it too.
    fn for_guess(role: &'static str, cell: IVec2, project: &Project, map: &RoleMap) -> Self {
        let mut answer = Self::for_cell(Choice::Guessed(cell), role, cell, project, map);
        for assumption in project.level().into_iter().flat_map(|level| &level.spec().assumptions) {
            if let Some(MapGuess::StartByName { key } | MapGuess::Goal { key, .. }) = assumption.statement.detail()
                && map.selected_by(key).iter().all(|&piece| map.roles[piece].role == role)
            {
                answer.change = Change::Legend(vec![LegendEdit::SetRole(key.clone(), role)]);
            }
        }
        answer
    }

    /// Makes the answer that the piece in `doubt` is the start or the goal. If the map has others like it, only its place is
    /// kept.
    fn for_piece(role: &'static str, doubt: &Doubt, project: &Project, map: &RoleMap) -> Self {
        let cell = doubt.area.unwrap_or_default().standing_cell();
        let mut answer = Self::for_cell(Choice::Piece(doubt.subject.to_string()), role, cell, project, map);
        let doubts = project.level().map_or(&[][..], |level| &level.spec().doubts);
        if doubts.iter().filter(|other| other.key == doubt.key).count() == 1 {
            answer.change = Change::Legend(vec![LegendEdit::SetRole(doubt.key.clone(), role)]);
        }
        answer
    }

    /// Makes the change. It is meant to be called within [`Project::edit`].
    pub fn apply(&self, project: &mut Project) -> Result<(), Problem> {
        match &self.change {
            Change::Legend(edits) => project.confirm_in_legend(edits),
            Change::SharedSetting(key, word) => {
                project.set_setting(Scope::Game, &[key], Some(&Value::Text((*word).into())))
            }
        }
    }
}
