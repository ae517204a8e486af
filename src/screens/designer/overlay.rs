//! What a designer sees over a level whose files are being edited: a mistake, the verdict and the findings, the
//! route as a ghost (F1), and where the guy can get (F2).

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{IVec2, Vec2, vec2};

use crate::check::playtest::{Finding, FindingKind, Playtest, Slack};
use crate::check::{Retuning, Survey, Verdict, describe_retuning, has_goal};
use crate::engine::{Color, Medium, Picture, Text};
use crate::format::edits::LegendEdit;
use crate::rules::{Aid, Buttons, GameState, Level, Problem};
use crate::screens::designer::markers::{self as marks, Mark};
use crate::screens::request::Request;
use crate::screens::shared::colors::{BAD, DIM, GOOD, WARNING};
use crate::screens::shared::context::Context;
use crate::screens::shared::ghost::Ghost;
use crate::screens::shared::key_help as help;
use crate::screens::shared::stopwatch;
use crate::show::{ViewTransform, text_box::TextBox};
use crate::timeline::Tape;

const MOST_LISTED: usize = 3;
/// A press with more ticks than this is listed, but not marked in the level.
const MARKED_SLACK: u32 = 10;

/// What the search has to tell about a level.
pub enum SearchUpdate {
    /// It has begun.
    Started,
    /// The verdict, and what else is known so far.
    PlaytestProgress(Box<Playtest>),
    /// All that was found, or why nothing can be.
    PlaytestFinished(Result<Box<Playtest>, Problem>),
    /// Where the guy can get.
    SurveyReady(Box<Survey>),
    /// The moves that it seems to have been drawn for.
    TuningSuggested(Retuning),
}

#[derive(Default)]
pub struct Live {
    /// What is wrong with the files as they are now. The last good level stays in play.
    pub problem: Option<String>,
    /// Empty while no search is watching this level.
    verdict: Option<(String, Color)>,
    trouble: Option<IVec2>,
    route: Option<Ghost>,
    found: Option<Playtest>,
    is_done: bool,
    survey: Option<Box<Survey>>,
    /// Settings that would get him round, and whether that is to a goal.
    offer: (Retuning, bool),
    /// The uptime when the route was asked for.
    route_since: Option<u32>,
    shows_reach: bool,
}

impl Live {
    pub fn learn(&mut self, level: &Arc<Level>, discovery: SearchUpdate) {
        self.verdict = Some(match discovery {
            SearchUpdate::SurveyReady(survey) => return self.survey = Some(survey),
            SearchUpdate::TuningSuggested(changes) => return self.offer = (changes, has_goal(level)),
            SearchUpdate::Started => ("checking...".into(), DIM),
            SearchUpdate::PlaytestProgress(found) => self.take(level, *found, false),
            SearchUpdate::PlaytestFinished(Ok(found)) => self.take(level, *found, true),
            SearchUpdate::PlaytestFinished(Err(_)) if !has_goal(level) => ("no goal to check".into(), DIM),
            SearchUpdate::PlaytestFinished(Err(problem)) => (problem.cause.to_string(), BAD),
        });
    }

    /// Gives the verdict in words.
    fn take(&mut self, level: &Arc<Level>, found: Playtest, is_done: bool) -> (String, Color) {
        let report = &found.report;
        (self.trouble, self.is_done) = (report.cell, is_done);
        let easiest = found.route.as_ref().map(|tape| Ghost::new(level, tape));
        self.route = easiest.or(self.route.take()).or_else(|| report.tape().map(|tape| Ghost::new(level, tape)));
        let verdict = match &report.verdict {
            Verdict::Beatable(tape) => (format!("beatable in {}", stopwatch::display(tape.ticks())), GOOD),
            Verdict::Unbeatable => (format!("unbeatable: {}", report.reason), BAD),
            Verdict::Unknown(_) => {
                // Here a doubt is settled with no typing.
                let reason = match &report.explanation {
                    Some(explanation) if report.doubt().is_some() => {
                        let doubt = level.terrain().with_room_names(&explanation.without_advice());
                        format!("{doubt}; a click under F4 settles it")
                    }
                    _ => report.reason.clone(),
                };
                (format!("unknown: {reason}"), WARNING)
            }
        };
        self.found = Some(found);
        verdict
    }

    pub fn win(&self) -> Option<&Tape<Buttons>> {
        self.found.as_ref()?.report.tape()
    }

    pub fn findings(&self) -> &[Finding] {
        self.found.as_ref().map_or(&[], |found| &found.findings)
    }

    /// A short line for each of the first findings, and for what else is known.
    fn list(&self) -> Vec<(String, Color)> {
        let line = |(number, it): (usize, &Finding)| match (&it.kind, marks::of_finding(number, it)) {
            (FindingKind::Trap { proved, .. }, (cell, label, color)) => {
                (format!("{label} at {cell}{}", if *proved { "" } else { "?" }), color)
            }
            (_, (_, label, color)) => (format!("{label}: {}", it.text), color),
        };
        let mut lines: Vec<_> = (1..).zip(self.findings()).take(MOST_LISTED).map(line).collect();
        lines.extend(
            self.findings().len().checked_sub(MOST_LISTED + 1).map(|more| (format!("and {} more", more + 1), DIM)),
        );
        let least = if self.found.as_ref().is_some_and(Playtest::slack_is_lower_bound) { "at least " } else { "" };
        lines.extend(
            self.tightest().map(|(ticks, cell)| (format!("{least}{} at {cell}", in_ticks(ticks)), Color::WHITE)),
        );
        let is_short = self.found.as_ref().is_some_and(|found| !found.complete && found.report.tape().is_some());
        lines.extend(is_short.then(|| (if self.is_done { "not complete" } else { "playtesting..." }.into(), DIM)));
        lines
    }

    fn tightest(&self) -> Option<(u32, IVec2)> {
        if let Slack::Tight(ticks, cell) = self.found.as_ref()?.slack? { Some((ticks, cell)) } else { None }
    }

    /// Of several for one cell, only the first.
    pub fn marks(&self) -> Vec<Mark> {
        let found = (1..).zip(self.findings()).map(|(number, it)| marks::of_finding(number, it));
        let tight = self.tightest().filter(|&(ticks, _)| ticks <= MARKED_SLACK);
        let all = found.chain(tight.map(|(ticks, cell)| (cell, in_ticks(ticks), Color::WHITE)));
        let mut cells = BTreeSet::new();
        all.filter(|(cell, ..)| cells.insert(cell.to_array())).collect()
    }

    pub fn is_watched(&self) -> bool {
        self.verdict.is_some()
    }

    pub fn verdict(&self) -> Option<(String, Color)> {
        self.verdict.clone()
    }

    /// A line that offers other moves, unless he can do without.
    pub fn offer(&self) -> Option<(String, Color)> {
        let ((changes, has_goal), is_won) = (&self.offer, self.route.is_some());
        let job = if *has_goal { "wins" } else { "gets round" };
        (!changes.is_empty() && !is_won)
            .then(|| (format!("he {job} with {}: F5 takes that", describe_retuning(changes)), Color::WHITE))
    }

    pub fn take_offer(&mut self) -> Vec<LegendEdit> {
        let changes = self.offer().map(|_| std::mem::take(&mut self.offer.0));
        changes.into_iter().flatten().map(|(name, value)| LegendEdit::SetTuning(name, value)).collect()
    }

    /// The level has changed, so nothing that was known of it holds.
    pub fn forget(&mut self, context: &mut Context) {
        let route_since = self.route_since.map(|_| context.uptime);
        *self = Self { route_since, shows_reach: self.shows_reach, ..Self::default() };
        context.requests.extend(self.shows_reach.then_some(Request::Survey));
    }

    pub fn toggle_route(&mut self, context: &Context) {
        self.route_since = self.route_since.xor(Some(context.uptime));
    }

    pub fn toggle_reach(&mut self, context: &mut Context) {
        self.shows_reach ^= true;
        context.requests.extend((self.shows_reach && self.survey.is_none()).then_some(Request::Survey));
    }

    pub fn draw(
        &self,
        picture: &mut Picture,
        state: &GameState,
        lens: ViewTransform,
        context: &Context,
        fraction: f32,
        has_roles: bool,
    ) {
        let viewport = lens.viewport;
        if let Some(survey) = self.survey.as_ref().filter(|_| self.shows_reach) {
            marks::draw_reach(picture, survey, self.findings(), state, lens);
        }
        if let (Some(ghost), Some(since)) = (&self.route, self.route_since) {
            ghost.draw_route(picture, lens, GOOD);
            ghost.draw(picture, lens, (context.uptime - since) % (ghost.ticks() + 30), fraction, GOOD);
        }
        if let Some((verdict, color)) = &self.verdict {
            self.trouble.into_iter().for_each(|cell| marks::draw_frame(picture, lens, cell, *color));
            self.marks().into_iter().for_each(|(cell, _, color)| marks::draw_frame(picture, lens, cell, color));
            let offered = [
                ("F1 route", self.route.is_some()),
                ("F2 reach", true),
                ("F4 roles", has_roles),
                ("F6 show", !self.findings().is_empty()),
                ("F7 ahead", self.win().is_some() && has_respawns(state.level())),
            ];
            let keys = match (self.shows_reach, &self.survey) {
                (true, None) => "exploring...".into(),
                (true, Some(_)) => "green: reached  orange: trap  red: never".into(),
                (false, _) => Vec::from_iter(offered.into_iter().filter(|it| it.1).map(|it| it.0)).join("  "),
            };
            let help_lines = context.hands.sticky.map_or(1, |_| help::sticky_lines(state, context).lines().count());
            let above_help = vec2(0.0, help_lines as f32 * Text::CELL.y);
            let margin = if viewport.medium == Medium::Pixels { Vec2::splat(6.0) } else { above_help };
            let lines: Vec<_> = self.offer().into_iter().chain(self.list()).chain([(keys, DIM)]).collect();
            let lines = [(&**verdict, *color)].into_iter().chain(lines.iter().map(|(line, color)| (&**line, *color)));
            TextBox::new(viewport, 44, lines).draw(picture, viewport.size - margin, Vec2::ONE);
        }
        if let Some(problem) = &self.problem {
            let lines = [(problem.as_str(), BAD), ("Playing the last good version.", DIM)];
            TextBox::new(viewport, 90, lines).draw(picture, vec2(viewport.size.x / 2.0, 48.0), vec2(0.5, 0.0));
        }
    }
}

fn has_respawns(level: &Level) -> bool {
    !level.terrain().rooms().is_empty() || level.parts().iter().any(|part| part.declared.aid == Aid::Checkpoint)
}

fn in_ticks(ticks: u32) -> String {
    format!("{ticks} tick{} of slack", if ticks == 1 { "" } else { "s" })
}
