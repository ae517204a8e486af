//! The panel under the level: the verdict, the playtester's findings, and the timeline of the run on show.

use egui::{Align, Button, Color32, Label, Layout, RichText, ScrollArea, Sense, Slider, Ui};
use lucide_icons::Icon;

use super::canvas::Canvas;
use super::theme::{self, with_icon};
use crate::check::playtest::{Finding, FindingKind, Slack};
use crate::check::{Limit, Verdict, has_goal};
use crate::editor::questions::Question;
use crate::editor::remedies::{Remedy, remedies_for};
use crate::editor::session::Session;
use crate::engine::one_line;
use crate::format::notes_worth_showing;
use crate::rules::{TICKS_PER_SECOND, Topic};

/// The most findings that are listed. Mending those usually takes the rest away too.
const MAX_LISTED: usize = 50;

pub fn show(ui: &mut Ui, canvas: &mut Canvas, session: &mut Session) {
    ui.take_available_space();
    ui.horizontal(|ui| {
        let (icon, verdict, color) = short_verdict(session);
        ui.label(RichText::new(with_icon(icon, &verdict)).size(15.0).color(color));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            show_view_buttons(ui, canvas, session);
            show_timeline(ui, session);
        });
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.set_width(ui.available_width() - 10.0);
        if let Some(reason) = reason_for_verdict(session) {
            let cell = session.results.report().and_then(|playtest| playtest.report.cell);
            if ui.add(Label::new(theme::sentence(&reason)).sense(Sense::click())).clicked()
                && let Some(cell) = cell
            {
                canvas.camera.bring_into_view(cell.as_vec2() + 0.5);
            }
        }
        for index in 0..session.results.findings().len().min(MAX_LISTED) {
            show_finding(ui, index, canvas, session);
        }
        for assumption in session.results.report().into_iter().flat_map(|playtest| &playtest.report.assumed) {
            ui.label(theme::sentence(&format!("assumed: {}", assumption.statement)));
        }
        let has_win = session.results.report().is_some_and(|playtest| playtest.report.tape().is_some());
        if has_win && session.project.level().is_some_and(|level| level.spec().assumes(Topic::Moves)) {
            ui.label("This is with boxhop's default moves, which may not be your game's.");
        }
        show_timing(ui, canvas, session);
        for note in session.project.level().into_iter().flat_map(|level| notes_worth_showing(level)).take(MAX_LISTED) {
            ui.weak(format!("Note: {}", one_line(note).replace('`', "")));
        }
    });
}

/// Returns the verdict in a few words, with its icon and its colour.
pub fn short_verdict(session: &Session) -> (Icon, String, Color32) {
    let Some(level) = session.project.level() else {
        return (Icon::TriangleAlert, "Can't be played yet".into(), theme::BAD);
    };
    let playtest = match &session.results.playtest {
        _ if !has_goal(level) => return (Icon::Flag, "No goal yet".into(), theme::WEAK_TEXT),
        None => return (Icon::Ellipsis, "Checking".into(), theme::WEAK_TEXT),
        Some(Err(_)) => return (Icon::TriangleAlert, "Can't be checked".into(), theme::BAD),
        Some(Ok(playtest)) => playtest,
    };
    let has_trap = |is_proved: bool| {
        let is_wanted =
            |finding: &Finding| matches!(finding.kind, FindingKind::Trap { proved, .. } if proved == is_proved);
        playtest.findings.iter().any(is_wanted)
    };
    match playtest.report.verdict {
        Verdict::Beatable(_) if has_trap(true) => (Icon::TriangleAlert, "The player can get stuck".into(), theme::BAD),
        Verdict::Beatable(_) if has_trap(false) => {
            (Icon::TriangleAlert, "The player may get stuck".into(), theme::WARNING)
        }
        Verdict::Beatable(_) => (Icon::CircleCheck, "Can be won".into(), theme::GOOD),
        Verdict::Unbeatable => (Icon::CircleX, "Can't be won".into(), theme::BAD),
        Verdict::Unknown(_) if playtest.report.doubt().is_some() => {
            (Icon::CircleQuestionMark, "It depends on a guess".into(), theme::WARNING)
        }
        Verdict::Unknown(_) => (Icon::CircleQuestionMark, "No win found".into(), theme::WARNING),
    }
}

fn reason_for_verdict(session: &Session) -> Option<String> {
    if let Some(problem) = session.project.problem() {
        // Without a map to look at, the error is shown above the file's text.
        let is_asked_for = session.questions().contains(&Question::Ground);
        return session
            .project
            .roles()
            .map(|_| if is_asked_for { "No ground was found".into() } else { problem.cause.to_string() });
    }
    if !has_goal(session.project.level()?) {
        return Some("The level needs a goal. Until it has one, green shows where the player can get.".into());
    }
    match session.results.playtest.as_ref()? {
        Err(problem) => Some(problem.cause.to_string()),
        Ok(playtest) => match (&playtest.report.explanation, playtest.report.doubt()) {
            (Some(explanation), Some(_)) => {
                Some(format!("{}. Click on it to say what it is.", explanation.without_advice()))
            }
            _ if matches!(playtest.report.verdict, Verdict::Unknown(Limit::States | Limit::Memory)) => {
                Some("The search gave up. If you win the level yourself from its start, that counts as proof.".into())
            }
            _ => Some(playtest.report.reason.clone()).filter(|reason| !reason.is_empty()),
        },
    }
}

fn show_view_buttons(ui: &mut Ui, canvas: &mut Canvas, session: &mut Session) {
    ui.spacing_mut().item_spacing.x = 3.0;
    if theme::row_button(ui, Icon::Maximize, "Show the whole level  (0)").clicked() {
        canvas.camera.show_whole_level();
    }
    let reach = Button::selectable(canvas.shows_reach(session), with_icon(Icon::Radar, "Reach"));
    if ui.add(reach).on_hover_text("Green where the player has got to, dark where they provably can't  (F2)").clicked()
    {
        canvas.toggle_reach(session);
    }
    let has_win = session.results.report().is_some_and(|playtest| playtest.report.tape().is_some());
    let route = Button::selectable(
        session.demo.as_ref().is_some_and(|demo| demo.finding.is_none()),
        with_icon(Icon::Route, "Route"),
    );
    if ui.add_enabled(has_win, route).on_hover_text("Watch the easiest way to win  (F1)").clicked() {
        session.toggle_route();
    }
}

/// Adds, from right to left, the controls of the run on show, if there is one.
fn show_timeline(ui: &mut Ui, session: &mut Session) {
    let is_demo = session.demo.is_some();
    let is_playing_back = session.is_playing_back;
    let Some(run) = session.shown_run() else { return };
    ui.add_space(8.0);
    let closes =
        theme::row_button(ui, Icon::X, if is_demo { "Stop showing this run" } else { "Clear the trail" }).clicked();
    let takes_over = theme::row_button(ui, Icon::Gamepad2, "Play on from this moment").clicked();
    ui.add_sized(
        [42.0, 20.0],
        Label::new(RichText::new(format!("{:.1} s", run.position as f32 / TICKS_PER_SECOND as f32)).small().weak()),
    );
    ui.spacing_mut().slider_width = (ui.available_width() - 44.0).clamp(30.0, 260.0);
    ui.spacing_mut().interact_size.y = 16.0;
    let last_tick = run.ticks();
    let scrubber =
        ui.add(Slider::new(&mut run.position, 0..=last_tick).show_value(false).trailing_fill(true).smart_aim(false));
    scrubber.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Slider, true, "Timeline"));
    scrubber.surrender_focus();
    let (icon, name) = if is_playing_back { (Icon::Pause, "Pause") } else { (Icon::Play, "Watch the run") };
    let toggles = theme::row_button(ui, icon, name).clicked();
    if toggles && run.position == last_tick {
        run.position = 0;
    }

    if takes_over {
        let state = run.state();
        if let Some(level) = session.project.level() {
            session.play_from(state.carried_into(level));
        }
    } else if closes && session.demo.take().is_none() {
        session.trail = None;
    }
    session.is_playing_back = (is_playing_back != toggles) && !scrubber.dragged() && !closes && !takes_over;
}

/// Returns the colour that says how serious `finding` is.
pub fn color_of(finding: &Finding) -> Color32 {
    match finding.kind {
        _ if finding.is_error() => theme::BAD,
        FindingKind::Fix(_) => theme::INFO,
        _ => theme::WARNING,
    }
}

/// Brings the finding at `index` into view, and plays its run.
pub fn go_to(index: usize, canvas: &mut Canvas, session: &mut Session) {
    if let Some(finding) = session.results.findings().get(index) {
        canvas.camera.bring_into_view(finding.cell.as_vec2() + 0.5);
        session.show_finding(index);
    }
}

fn show_finding(ui: &mut Ui, index: usize, canvas: &mut Canvas, session: &mut Session) {
    // A remedy that was clicked earlier in this frame has emptied the list.
    let Some(finding) = session.results.findings().get(index) else { return };
    let is_shown = session.demo.as_ref().is_some_and(|demo| demo.finding == Some(index));
    let mut text = egui::text::LayoutJob::default();
    let font = egui::FontId::proportional(13.5);
    text.append(
        &format!("{}  {}", index + 1, theme::display_name(finding.kind.label())),
        0.0,
        egui::TextFormat::simple(font, color_of(finding)),
    );
    theme::append_message(&mut text, &finding.to_string(), 10.0);

    let mut chosen_remedy = None;
    let mut is_clicked = false;
    ui.horizontal_top(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            for remedy in remedies_for(finding, &session.project).into_iter().rev() {
                let icon = if matches!(remedy, Remedy::Accept { .. }) { Icon::Check } else { Icon::Wrench };
                if ui.button(with_icon(icon, &remedy.to_string())).clicked() {
                    chosen_remedy = Some(remedy);
                }
            }
            let fill = if is_shown { theme::HOVERED } else { theme::BACKDROP };
            let row = Button::new((text, egui::Atom::grow()))
                .wrap()
                .fill(fill)
                .min_size(egui::vec2(ui.available_width(), 0.0));
            is_clicked = ui
                .with_layout(Layout::top_down(Align::Min), |ui| ui.add(row))
                .inner
                .on_hover_text("Watch it happen")
                .clicked();
        });
    });
    if let Some(remedy) = chosen_remedy {
        session.edit(None, |project| remedy.apply(project));
    } else if is_clicked {
        go_to(index, canvas, session);
    }
}

/// Adds the last lines of a winnable level's report: how exactly it must be timed, and whether the report is complete.
fn show_timing(ui: &mut Ui, canvas: &mut Canvas, session: &Session) {
    let Some(playtest) = session.results.report() else { return };
    let Some(timing) = playtest.tightest_timing() else { return };
    if !session.results.is_playtest_finished {
        ui.weak("Looking for mistakes...");
        return;
    }
    if !playtest.complete {
        ui.weak("The level is too large for everything to be tried, so there may be more to find.");
    } else if playtest.findings.is_empty() {
        ui.weak("No soft locks or other mistakes were found.");
    }
    let line = RichText::new(with_icon(Icon::Timer, &theme::capitalised(&timing.to_string()))).weak();
    if ui.add(Label::new(line).sense(Sense::click())).clicked()
        && let Some(Slack::Tight(_, cell)) = playtest.slack
    {
        canvas.camera.bring_into_view(cell.as_vec2() + 0.5);
    }
}
