//! What a designer sees over a level whose files are being edited: a mistake, the verdict, the proof as a ghost (F1),
//! and where the guy can get (F2).

use std::sync::Arc;

use glam::{IVec2, Vec2, vec2};

use super::context::{Context, Request};
use super::ghost::Ghost;
use super::help;
use super::menu::{self, DIM};
use crate::check::{Finding, Report, Retuning, Survey, Verdict, has_goal, in_words};
use crate::engine::{Color, Medium, Picture, Text};
use crate::format::edits::Edit;
use crate::rules::{Area, GameState, Level, Problem, Tile};
use crate::show::{Lens, panel::Panel};

const GOOD: Color = Color::hex(0x6cf08c);
const BAD: Color = Color::hex(0xff6b6b);
const UNSURE: Color = Color::hex(0xffd54a);

/// What the search has to tell about a level.
pub enum Discovery {
    /// It has begun.
    Searching,
    /// The verdict, or why there can be none.
    Checked(Result<Report, Problem>),
    /// Where the guy can get.
    Surveyed(Box<Survey>),
    /// The moves that it seems to have been drawn for.
    Fitted(Retuning),
}

#[derive(Default)]
pub struct Live {
    /// What is wrong with the files as they are now. The last good level stays in play.
    pub problem: Option<String>,
    /// Empty while no search is watching this level.
    verdict: Option<(String, Color)>,
    trouble: Option<IVec2>,
    proof: Option<Ghost>,
    survey: Option<Box<Survey>>,
    /// Settings that would get him round, and whether that is to a goal.
    offer: (Retuning, bool),
    /// The clock's reading when the proof was asked for.
    proof_since: Option<u32>,
    shows_reach: bool,
}

impl Live {
    pub fn learn(&mut self, level: &Arc<Level>, discovery: Discovery) {
        self.verdict = Some(match discovery {
            Discovery::Surveyed(survey) => return self.survey = Some(survey),
            Discovery::Fitted(changes) => return self.offer = (changes, has_goal(level)),
            Discovery::Searching => ("checking...".into(), DIM),
            Discovery::Checked(Err(_)) => ("no goal to check".into(), DIM),
            Discovery::Checked(Ok(report)) => {
                self.trouble = report.cell;
                self.proof = report.tape().map(|tape| Ghost::new(level, tape));
                match report.verdict {
                    Verdict::Beatable(tape) => (format!("beatable in {}", menu::time(tape.ticks())), GOOD),
                    Verdict::Unbeatable => (format!("unbeatable: {}", report.reason), BAD),
                    Verdict::Unknown(_) => {
                        // Here a doubt is settled with no typing.
                        let mut advice = level.spec().doubts.iter().map(|doubt| &doubt.advice);
                        let doubt = advice.find_map(|advice| report.reason.strip_suffix(advice));
                        let reason =
                            doubt.map_or(report.reason.clone(), |doubt| format!("{doubt}a click under F4 settles it"));
                        (format!("unknown: {reason}"), UNSURE)
                    }
                }
            }
        });
    }

    pub fn is_watched(&self) -> bool {
        self.verdict.is_some()
    }

    pub fn verdict(&self) -> Option<(String, Color)> {
        self.verdict.clone()
    }

    /// A line that offers other moves, unless he can do without.
    pub fn offer(&self) -> Option<(String, Color)> {
        let ((changes, has_goal), is_won) = (&self.offer, self.proof.is_some());
        let job = if *has_goal { "wins" } else { "gets round" };
        (!changes.is_empty() && !is_won)
            .then(|| (format!("he {job} with {}: F5 takes that", in_words(changes)), Color::WHITE))
    }

    pub fn take_offer(&mut self) -> Vec<Edit> {
        let changes = self.offer().map(|_| std::mem::take(&mut self.offer.0));
        changes.into_iter().flatten().map(|(name, value)| Edit::Tuning(name, value)).collect()
    }

    /// The level has changed, so nothing that was known of it holds.
    pub fn forget(&mut self, context: &mut Context) {
        let proof_since = self.proof_since.map(|_| context.clock);
        *self = Self { proof_since, shows_reach: self.shows_reach, ..Self::default() };
        context.requests.extend(self.shows_reach.then_some(Request::Survey));
    }

    pub fn toggle(&mut self, function_key: u8, context: &mut Context) {
        match function_key {
            _ if !self.is_watched() => {}
            1 => self.proof_since = self.proof_since.xor(Some(context.clock)),
            2 => {
                self.shows_reach ^= true;
                context.requests.extend((self.shows_reach && self.survey.is_none()).then_some(Request::Survey));
            }
            _ => {}
        }
    }

    pub fn draw(
        &self,
        picture: &mut Picture,
        state: &GameState,
        lens: Lens,
        context: &Context,
        fraction: f32,
        has_roles: bool,
    ) {
        let viewport = lens.viewport;
        if let Some(survey) = self.survey.as_ref().filter(|_| self.shows_reach) {
            draw_reach(picture, survey, state, lens);
        }
        if let (Some(ghost), Some(since)) = (&self.proof, self.proof_since) {
            ghost.draw_route(picture, lens, GOOD);
            ghost.draw(picture, lens, (context.clock - since) % (ghost.ticks() + 30), fraction, GOOD);
        }
        if let Some((verdict, color)) = &self.verdict {
            self.trouble
                .into_iter()
                .for_each(|cell| picture.outline(lens.rect(Area::of_cell(cell).rect()), 1.5, *color));
            let keys = match (self.shows_reach, &self.survey) {
                (true, None) => "exploring...",
                (true, Some(_)) => "green: reached  red: never",
                (false, _) if self.proof.is_some() => "F1 proof  F2 reach",
                (false, _) => "F2 reach",
            };
            let help_lines = context.hands.sticky.map_or(1, |_| help::sticky_lines(state, context).lines().count());
            let above_help = vec2(0.0, help_lines as f32 * Text::CELL.y);
            let margin = if viewport.medium == Medium::Pixels { Vec2::splat(6.0) } else { above_help };
            let (keys, offer) =
                (format!("{keys}{}", if has_roles && !self.shows_reach { "  F4 roles" } else { "" }), self.offer());
            let offer = offer.iter().map(|(line, color)| (line.as_str(), *color));
            let panel =
                Panel::new(viewport, 44, [(verdict.as_str(), *color)].into_iter().chain(offer).chain([(&*keys, DIM)]));
            panel.draw(picture, viewport.size - margin, Vec2::ONE);
        }
        if let Some(problem) = &self.problem {
            let lines = [(problem.as_str(), BAD), ("Playing the last good version.", DIM)];
            Panel::new(viewport, 90, lines).draw(picture, vec2(viewport.size.x / 2.0, 48.0), vec2(0.5, 0.0));
        }
    }
}

fn draw_reach(picture: &mut Picture, survey: &Survey, state: &GameState, lens: Lens) {
    let (terrain, visible) = (state.level().terrain(), lens.visible_area());
    for cell in visible.cells().filter(|&cell| terrain.has(cell) && terrain.get(cell) != Tile::Solid) {
        let rect = lens.rect(Area::of_cell(cell).rect());
        if survey.seen.contains(cell) {
            picture.fill(rect, GOOD.faded(0.25));
        } else if !survey.allowed.contains(cell) {
            picture.fill(rect, Color::hex(0xa01020).faded(0.3));
        }
    }
    for &(coin, finding) in survey.coins.iter().filter(|(coin, _)| state.entity(*coin).body().overlaps(visible)) {
        let (mark, color) = match finding {
            Finding::Reached => ("+", GOOD),
            Finding::OutOfReach => ("x", BAD),
            Finding::Unknown => ("?", UNSURE),
        };
        let rect = lens.rect(state.entity(coin).body().rect());
        picture.outline(rect.grown(2.0), 1.0, color);
        picture.write(Text::centred(vec2(rect.centre().x, rect.min.y - 9.0), mark, color, 1.0));
    }
}
