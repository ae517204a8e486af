//! What the designer sees over a level whose files are being edited: whether it can be won, what the playtester found,
//! a winning route (F1), the reach map (F2), and any error in the files.

use std::sync::Arc;

use glam::{IVec2, Vec2, vec2};

use super::markers::{Marker, MarkerLabel, draw_cell_frame};
use super::reach;
use crate::check::playtest::{Finding, FindingKind, Playtest, Slack};
use crate::check::{Report, Retuning, Survey, Verdict, has_goal};
use crate::engine::{Color, Medium, Picture, Rect, Text, Viewport};
use crate::format::edits::LegendEdit;
use crate::rules::{Aid, Buttons, GameState, Level, Problem};
use crate::screens::event::SearchUpdate;
use crate::screens::request::Request;
use crate::screens::shared::colors::{BAD, DIM, GOOD, WARNING};
use crate::screens::shared::context::{Context, EditorOffer};
use crate::screens::shared::ghost::Ghost;
use crate::screens::shared::key_help;
use crate::screens::shared::stopwatch::RunTime;
use crate::show::ViewTransform;
use crate::show::text_box::{BOX_BACKGROUND, TextBox};
use crate::timeline::Tape;

/// The most findings that are listed in a terminal. All of them are marked in the level.
const MAX_LISTED_FINDINGS: usize = 3;
/// The size of the letters in a window's line of status, as a multiple of the ordinary size.
const STATUS_LINE_SCALE: f32 = 0.5;
/// How long the route's ghost waits at the end before it starts again.
const ROUTE_PAUSE_TICKS: u32 = 30;

/// How far the background check of the level has got, or what it concluded.
pub enum CheckStatus {
    Checking,
    /// The level has no goal, so there is nothing to check.
    NoGoal,
    /// The check could not be run.
    Failed(Problem),
    /// The check found a winning run that takes this time.
    Beatable(RunTime),
    /// The check proved that the level cannot be won.
    Unbeatable(Box<Report>),
    /// The check found neither a win nor a proof that there is none.
    Unknown(Box<Report>),
}

impl CheckStatus {
    /// Returns the colour in which this status is shown.
    pub fn color(&self) -> Color {
        match self {
            Self::Checking | Self::NoGoal => DIM,
            Self::Failed(_) | Self::Unbeatable(_) => BAD,
            Self::Beatable(_) => GOOD,
            Self::Unknown(_) => WARNING,
        }
    }
}

/// A line of the overlay's text, other than the [`CheckStatus`].
pub enum OverlayLine<'a> {
    /// These changes to the player's moves would suit the map, and F5 applies them.
    SuggestedTuning { changes: &'a Retuning, has_goal: bool },
    /// The player can get stuck at this cell. The label says whether that is proved.
    SoftLock { label: MarkerLabel<'a>, cell: IVec2 },
    /// Any other finding of the playtester.
    Finding { label: MarkerLabel<'a>, finding: &'a Finding },
    /// There are this many findings, of which this is the first.
    FindingCount { count: usize, first: &'a FindingKind },
    /// This many findings are not listed.
    MoreFindings(usize),
    /// The hardest press is at this cell, and works on this many consecutive ticks, or on more if that is a lower
    /// bound.
    TightestTiming { cell: IVec2, ticks: u32, is_lower_bound: bool },
    /// The playtester is still looking for findings.
    PlaytestRunning,
    /// The playtester stopped before it had tried everything.
    PlaytestIncomplete,
    /// The reach map has been asked for, and is not ready yet.
    ReachPending,
    /// What the colours of the reach map mean.
    ReachColors,
    /// The files have an error, so the level in play is an older version.
    PlayingOldVersion,
}

/// The results of the background check of the level in play, and which of them the designer has chosen to see.
#[derive(Default)]
pub struct CheckOverlay {
    /// What is wrong with the level's files as they are now. The last version that could be read stays in play.
    pub file_error: Option<Problem>,
    /// Whether the designer has hidden the status and the marks of findings.
    pub is_hidden: bool,
    /// It is `None` if nothing is checking this level, as in ordinary play.
    status: Option<CheckStatus>,
    playtest: Option<Playtest>,
    is_playtest_finished: bool,
    /// A ghost of the easiest known way to win.
    route: Option<Ghost>,
    survey: Option<Box<Survey>>,
    /// Changes to the player's moves that would suit the map. It is empty if there is nothing to suggest.
    suggested_tuning: Retuning,
    has_goal: bool,
    /// The game's uptime when the designer switched the route on, or `None` if it is off.
    route_shown_since: Option<u32>,
    shows_reach: bool,
}

impl CheckOverlay {
    /// Stores an `update` from the background check of whether `level` can be won. `level` must be the level in play.
    pub fn apply_update(&mut self, level: &Arc<Level>, update: SearchUpdate) {
        match update {
            SearchUpdate::Started => self.status = Some(CheckStatus::Checking),
            SearchUpdate::PlaytestProgress(playtest) => self.set_playtest(level, *playtest, false),
            SearchUpdate::PlaytestFinished(Ok(playtest)) => self.set_playtest(level, *playtest, true),
            SearchUpdate::PlaytestFinished(Err(_)) if !has_goal(level) => self.status = Some(CheckStatus::NoGoal),
            SearchUpdate::PlaytestFinished(Err(problem)) => self.status = Some(CheckStatus::Failed(problem)),
            SearchUpdate::SurveyReady(survey) => self.survey = Some(survey),
            SearchUpdate::TuningSuggested(changes) => {
                self.suggested_tuning = changes;
                self.has_goal = has_goal(level);
            }
        }
    }

    /// Stores the latest results of the automatic playtest of `level`. It updates the status (whether the level can be
    /// won) and the route (a winning run that the designer can watch) to match them.
    fn set_playtest(&mut self, level: &Arc<Level>, playtest: Playtest, is_finished: bool) {
        let report = &playtest.report;
        // The playtester's route is the easiest to follow. Until there is one, the first win that was found stands in
        // for it.
        if let Some(easiest) = &playtest.route {
            self.route = Some(Ghost::new(level, easiest));
        } else if self.route.is_none() {
            self.route = report.tape().map(|tape| Ghost::new(level, tape));
        }
        self.status = Some(match &report.verdict {
            Verdict::Beatable(tape) => CheckStatus::Beatable(RunTime { ticks: tape.ticks() }),
            Verdict::Unbeatable => CheckStatus::Unbeatable(Box::new(report.clone())),
            Verdict::Unknown(_) => CheckStatus::Unknown(Box::new(report.clone())),
        });
        self.playtest = Some(playtest);
        self.is_playtest_finished = is_finished;
    }

    /// Forgets every result of the background check, because the level has changed.
    ///
    /// The winning route and the reach map (a tint that shows where the player can get to) stay switched on if they
    /// were. The reach map's data is then requested again.
    pub fn reset_for_new_level(&mut self, context: &mut Context) {
        let route_shown_since = self.route_shown_since.map(|_| context.uptime);
        *self = Self { route_shown_since, shows_reach: self.shows_reach, is_hidden: self.is_hidden, ..Self::default() };
        if self.shows_reach {
            context.requests.push(Request::Survey);
        }
    }

    /// Returns whether a background check has reported on this level, which means that its files are being edited.
    pub fn is_active(&self) -> bool {
        self.status.is_some()
    }

    /// Returns the inputs of the winning run that the check found, if it has found one.
    pub fn winning_tape(&self) -> Option<&Tape<Buttons>> {
        self.playtest.as_ref()?.report.tape()
    }

    /// Returns what the automatic playtest has found so far, such as places where the player gets stuck.
    pub fn findings(&self) -> &[Finding] {
        self.playtest.as_ref().map_or(&[], |playtest| &playtest.findings)
    }

    /// Returns the line that offers to change how the player moves, such as the jump's height, to suit the map. There
    /// is none if nothing was suggested, or if the level can be won as it is.
    pub fn tuning_suggestion(&self) -> Option<OverlayLine<'_>> {
        let is_worth_offering = !self.suggested_tuning.is_empty() && self.route.is_none();
        is_worth_offering
            .then_some(OverlayLine::SuggestedTuning { changes: &self.suggested_tuning, has_goal: self.has_goal })
    }

    /// Accepts the suggested changes to how the player moves, and stops offering them.
    ///
    /// Returns the edits that write them into the legend, the file that says what a map's tiles and objects are. The
    /// list is empty if nothing is on offer.
    pub fn take_suggested_edits(&mut self) -> Vec<LegendEdit> {
        if self.tuning_suggestion().is_none() {
            return Vec::new();
        }
        let changes = std::mem::take(&mut self.suggested_tuning);
        changes.into_iter().map(|(name, value)| LegendEdit::SetTuning(name, value)).collect()
    }

    /// Shows or hides the ghost of the winning route. It starts from the beginning each time it is shown.
    pub fn toggle_route(&mut self, context: &Context) {
        self.route_shown_since = if self.route_shown_since.is_some() { None } else { Some(context.uptime) };
    }

    /// Shows or hides the reach map (a tint that shows where the player can get to). Its data comes from a survey of
    /// the level, which is requested from the host program if there is none yet.
    pub fn toggle_reach(&mut self, context: &mut Context) {
        self.shows_reach = !self.shows_reach;
        if self.shows_reach && self.survey.is_none() {
            context.requests.push(Request::Survey);
        }
    }

    /// Draws the designer's overlay: the reach map (a tint that shows where the player can get to) and the winning
    /// route if they are switched on, then the background check's results, and then any error in the files.
    ///
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one.
    pub fn draw(
        &self,
        picture: &mut Picture,
        state: &GameState,
        transform: ViewTransform,
        context: &Context,
        tick_fraction: f32,
    ) {
        let viewport = transform.viewport;
        if self.shows_reach
            && let Some(survey) = &self.survey
        {
            reach::draw_cells(picture, survey, self.findings(), state, transform);
            reach::draw_coins(picture, survey, state, transform);
        }
        if let (Some(route), Some(shown_since)) = (&self.route, self.route_shown_since) {
            let tick = (context.uptime - shown_since) % (route.ticks() + ROUTE_PAUSE_TICKS);
            route.draw_path(picture, transform, GOOD);
            route.draw(picture, transform, tick, tick_fraction, GOOD);
        }
        if let Some(status) = self.status.as_ref().filter(|_| !self.is_hidden) {
            // This is the cell that the check blames for a level that it could not win.
            if let Some(cell) = self.playtest.as_ref().and_then(|playtest| playtest.report.cell) {
                draw_cell_frame(picture, transform, cell, status.color());
            }
            for (index, finding) in self.findings().iter().enumerate() {
                draw_cell_frame(picture, transform, finding.cell, Marker::for_finding(index, finding).color);
            }
            if viewport.medium == Medium::Pixels {
                self.draw_status_line(picture, status, state.level(), context, viewport);
            } else {
                let list = TextBox::new(viewport, 44, self.terminal_lines(status, state.level(), context));
                list.draw(picture, terminal_list_corner(viewport, state, context), Vec2::ONE);
            }
        }
        if let Some(problem) = &self.file_error {
            let lines = [(problem.to_string(), BAD), (OverlayLine::PlayingOldVersion.to_string(), DIM)];
            TextBox::new(viewport, 90, lines).draw(picture, vec2(viewport.size.x / 2.0, 48.0), vec2(0.5, 0.0));
        }
    }

    /// Draws one line along the bottom of a window: what matters most, cut short if it is long, and then the keys.
    fn draw_status_line(
        &self,
        picture: &mut Picture,
        status: &CheckStatus,
        level: &Level,
        context: &Context,
        viewport: Viewport,
    ) {
        let (summary, color) = match (self.tuning_suggestion(), self.findings()) {
            (Some(suggestion), _) => (suggestion.to_string(), Color::WHITE),
            (None, [first, ..]) if self.winning_tape().is_some() => {
                let line = OverlayLine::FindingCount { count: self.findings().len(), first: &first.kind };
                (line.to_string(), Marker::for_finding(0, first).color)
            }
            (None, _) => (status.to_string(), status.color()),
        };
        let keys = self.help(level, context);
        let cell = Text::CELL * STATUS_LINE_SCALE;
        let columns = ((viewport.size.x / cell.x) as usize).saturating_sub(keys.chars().count() + 3);
        let summary = if summary.chars().count() > columns {
            format!("{summary:.0$}...", columns.saturating_sub(3))
        } else {
            summary
        };

        let top = viewport.size.y - cell.y;
        picture.fill(Rect { min: vec2(0.0, top), max: viewport.size }, BOX_BACKGROUND);
        picture.write(Text { scale: STATUS_LINE_SCALE, ..Text::new(vec2(cell.x / 2.0, top), &summary, color) });
        let keys_left = viewport.size.x - (keys.chars().count() as f32 + 0.5) * cell.x;
        picture.write(Text { scale: STATUS_LINE_SCALE, ..Text::new(vec2(keys_left, top), &keys, DIM) });
    }

    /// Returns the coloured lines for the corner of a terminal, which can't open the editor: the check's `status`, any
    /// suggested changes to how the player moves, the playtest's results, and a last line of help.
    fn terminal_lines(&self, status: &CheckStatus, level: &Level, context: &Context) -> Vec<(String, Color)> {
        let mut lines = vec![(status.to_string(), status.color())];
        if let Some(suggestion) = self.tuning_suggestion() {
            lines.push((suggestion.to_string(), Color::WHITE));
        }
        if let Some(playtest) = &self.playtest {
            for (line, color) in playtest_summary(playtest, self.is_playtest_finished) {
                lines.push((line.to_string(), color));
            }
        }
        lines.push((self.help(level, context), DIM));
        lines
    }

    /// Returns what the colours of the reach map mean if that is on show, and otherwise the keys that do something.
    fn help(&self, level: &Level, context: &Context) -> String {
        if !self.shows_reach {
            self.available_keys(level, context).join("  ")
        } else if self.survey.is_some() {
            OverlayLine::ReachColors.to_string()
        } else {
            OverlayLine::ReachPending.to_string()
        }
    }

    /// Lists a label for each function key that has something to show for `level` at the moment.
    fn available_keys(&self, level: &Level, context: &Context) -> Vec<&'static str> {
        let mut keys = Vec::new();
        if self.route.is_some() {
            keys.push("F1 route");
        }
        keys.push("F2 reach");
        if context.offers_editor(EditorOffer::LevelInPlay) {
            keys.push("F4 edit");
        }
        if !self.findings().is_empty() {
            keys.push("F6 show");
        }
        if self.winning_tape().is_some() && has_several_respawn_points(level) {
            keys.push("F7 ahead");
        }
        keys.push("F8 hide");
        keys
    }
}

/// Summarises an automatic `playtest` in a few coloured lines: the first few things that it found, the button press
/// that needs the most exact timing, and whether it tried everything. `is_finished` says whether it has stopped
/// running.
fn playtest_summary(playtest: &Playtest, is_finished: bool) -> Vec<(OverlayLine<'_>, Color)> {
    let mut lines = Vec::new();
    for (index, finding) in playtest.findings.iter().enumerate().take(MAX_LISTED_FINDINGS) {
        let Marker { cell, label, color } = Marker::for_finding(index, finding);
        let line = match finding.kind {
            // The full explanation of a soft lock is long, so it is left to the tour of findings.
            FindingKind::Trap { .. } => OverlayLine::SoftLock { label, cell },
            _ => OverlayLine::Finding { label, finding },
        };
        lines.push((line, color));
    }
    if playtest.findings.len() > MAX_LISTED_FINDINGS {
        lines.push((OverlayLine::MoreFindings(playtest.findings.len() - MAX_LISTED_FINDINGS), DIM));
    }
    if let Some(Slack::Tight(ticks, cell)) = playtest.slack {
        let is_lower_bound = playtest.slack_is_lower_bound();
        lines.push((OverlayLine::TightestTiming { cell, ticks, is_lower_bound }, Color::WHITE));
    }
    if !playtest.complete && playtest.report.tape().is_some() {
        lines.push((if is_finished { OverlayLine::PlaytestIncomplete } else { OverlayLine::PlaytestRunning }, DIM));
    }
    lines
}

/// Returns where the bottom right corner of a terminal's list of findings goes, which is above the help about keys.
fn terminal_list_corner(viewport: Viewport, state: &GameState, context: &Context) -> Vec2 {
    // Sticky keys are used in a terminal that reports no key releases, and their help is always on the screen.
    let has_help = context.input.sticky_keys.is_some();
    let lines_below = if has_help { key_help::sticky_keys_help(state, context).len() } else { 1 };
    viewport.size - vec2(0.0, lines_below as f32 * Text::CELL.y)
}

/// Returns whether the player can respawn anywhere but at the start of `level`: at a checkpoint, or at the entrance to
/// a room.
fn has_several_respawn_points(level: &Level) -> bool {
    !level.terrain().rooms().is_empty() || level.parts().iter().any(|part| part.declared.aid == Aid::Checkpoint)
}
