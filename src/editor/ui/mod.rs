//! The editor's window: a toolbar, a panel at each side, the level in the middle and its findings below.

mod canvas;
mod fields;
mod findings;
mod hero_form;
mod inspector;
mod level_list;
mod level_settings;
mod meshes;
mod move_sheet;
mod open_dialog;
mod palette;
mod questions;
mod roles;
mod shortcuts;
mod sliders;
mod source;
mod states;
mod status;
mod theme;
mod toolbar;
mod tuning;

use std::collections::VecDeque;
use std::time::Duration;

use egui::{CentralPanel, Context, Event, Panel, RawInput, Ui, ViewportId};
use glam::{IVec2, Vec2};

use super::Frame;
use super::questions::Preview;
use super::session::Session;
use crate::engine::Picture;
use canvas::Canvas;
use meshes::Textures;
use open_dialog::OpenDialog;
use palette::Palette;
use questions::Questions;

const LEFT_PANEL_WIDTH: f32 = 248.0;
const RIGHT_PANEL_WIDTH: f32 = 280.0;
const FINDINGS_HEIGHT: f32 = 150.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum LeftTab {
    #[default]
    Palette,
    Levels,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum RightTab {
    #[default]
    Tuning,
    Selection,
    Level,
}

/// What is on show, and how. None of it is saved, and none of it can be undone.
#[derive(Default)]
struct Layout {
    canvas: Canvas,
    palette: Palette,
    questions: Questions,
    left_tab: LeftTab,
    right_tab: RightTab,
    /// The thing or the cell of a map that was selected in the last frame. A change brings its tab to the front.
    inspected: Option<IVec2>,
    /// Whether Tab plays from the pointer, and not from the start.
    plays_from_pointer: bool,
    /// Whether the text of the level's file is shown in place of the level.
    shows_source: bool,
    open_dialog: Option<OpenDialog>,
    /// While the moves are shown in another engine's units, the side of a tile there in pixels.
    move_sheet_tile: Option<u32>,
}

pub struct Interface {
    pub context: Context,
    textures: Textures,
    layout: Layout,
    /// Events that are put off until the next frame.
    waiting_events: VecDeque<Event>,
}

impl Interface {
    pub fn new() -> Self {
        let context = Context::default();
        theme::install(&context);
        Self { context, textures: Textures::default(), layout: Layout::default(), waiting_events: VecDeque::new() }
    }

    /// Lays out and draws one frame. Also returns how long that picture stays right if nothing happens.
    pub fn run(&mut self, mut input: RawInput, session: &mut Session) -> (Frame, Duration) {
        // A frame ends at a press or a release of a button, so that even the quickest click is seen as both, in its place.
        self.waiting_events.extend(input.events.drain(..));
        let first_button = self.waiting_events.iter().position(|event| matches!(event, Event::PointerButton { .. }));
        input
            .events
            .extend(self.waiting_events.drain(..first_button.map_or(self.waiting_events.len(), |index| index + 1)));
        input.time = Some(session.now);
        shortcuts::take_and_handle(&mut input.events, &self.context, &mut self.layout, session);

        let mut level_picture = Picture::default();
        let output = self.context.run_ui(input, |ui| level_picture = self.layout.show(ui, session));
        if !self.context.input(|input| input.pointer.any_down()) && !self.context.text_edit_focused() {
            session.project.end_gesture();
        }

        let scale = output.pixels_per_point;
        let mut picture = Picture::new(theme::to_engine_color(theme::BACKDROP));
        picture.add_transformed(level_picture, scale, Vec2::ZERO);
        self.textures.draw(&mut picture, self.context.tessellate(output.shapes, scale), output.textures_delta, scale);
        let delay =
            output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |viewport| viewport.repaint_delay);
        (
            Frame { picture, platform: output.platform_output },
            if self.waiting_events.is_empty() { delay } else { Duration::ZERO },
        )
    }

    pub fn position_on_screen(&self, tiles: Vec2) -> egui::Pos2 {
        self.layout.canvas.camera.to_screen(tiles)
    }
}

impl Layout {
    /// Adds every panel to `ui`, and returns the picture of the level that goes behind them, in points.
    fn show(&mut self, ui: &mut Ui, session: &mut Session) -> Picture {
        session.tools.role_to_place = None;
        session.tools.preview = Preview::default();
        let frame = theme::panel_frame();
        Panel::top("toolbar").frame(frame).show(ui, |ui| toolbar::show(ui, self, session));
        status::show_conflict(ui, session);
        Panel::right("right")
            .exact_size(RIGHT_PANEL_WIDTH)
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| self.show_right_panel(ui, session));
        if !session.is_playing() {
            Panel::left("left")
                .exact_size(LEFT_PANEL_WIDTH)
                .resizable(false)
                .frame(frame)
                .show(ui, |ui| self.show_left_panel(ui, session));
            let findings =
                Panel::bottom("findings").resizable(true).default_size(FINDINGS_HEIGHT).size_range(70.0..=400.0);
            findings.frame(frame).show(ui, |ui| findings::show(ui, &mut self.canvas, session));
        }
        status::show(ui, &self.canvas, session);

        let has_picture = session.project.level().is_some() || session.project.roles().is_some();
        let is_game_broken = matches!(session.project.game, Some(Err(_)));
        let mut picture = Picture::default();
        if self.shows_source || !has_picture || is_game_broken {
            CentralPanel::default()
                .frame(frame.fill(theme::BACKDROP))
                .show(ui, |ui| source::show(ui, &mut self.shows_source, session));
        } else {
            CentralPanel::no_frame().show(ui, |ui| picture = self.canvas.show(ui, &self.palette, session));
        }
        open_dialog::show(ui.ctx(), &mut self.open_dialog, session);
        move_sheet::show(ui.ctx(), &mut self.move_sheet_tile, session);
        picture
    }

    fn show_left_panel(&mut self, ui: &mut Ui, session: &mut Session) {
        theme::tabs(ui, &mut self.left_tab, &[(LeftTab::Palette, "Palette"), (LeftTab::Levels, "Levels")]);
        egui::ScrollArea::vertical().id_salt(self.left_tab as u8).auto_shrink(false).show(ui, |ui| {
            match self.left_tab {
                LeftTab::Palette => {
                    if !self.questions.show(ui, &mut self.canvas, session) {
                        self.palette.show(ui, &mut self.canvas, session);
                    }
                }
                LeftTab::Levels => level_list::show(ui, session),
            }
        });
    }

    fn show_right_panel(&mut self, ui: &mut Ui, session: &mut Session) {
        let picked_cell = session.tools.selection.map(|area| area.min).filter(|_| session.project.is_map());
        let inspected = session.selected_thing().map(|(cell, _)| cell).or(picked_cell);
        if inspected != self.inspected && (inspected.is_some() || self.right_tab == RightTab::Selection) {
            self.right_tab = if inspected.is_some() { RightTab::Selection } else { RightTab::Tuning };
        }
        self.inspected = inspected;

        let tabs = [(RightTab::Tuning, "Moves"), (RightTab::Selection, "Selected"), (RightTab::Level, "Level")];
        theme::tabs(ui, &mut self.right_tab, &tabs);
        if self.right_tab == RightTab::Tuning {
            return tuning::show(ui, session);
        }
        egui::ScrollArea::vertical().id_salt(self.right_tab as u8).auto_shrink(false).show(ui, |ui| {
            match self.right_tab {
                RightTab::Selection if session.project.is_map() => roles::show_picked_cell(ui, session),
                RightTab::Selection => inspector::show(ui, session),
                _ => level_settings::show(ui, &mut self.shows_source, session),
            }
        });
    }

    /// Starts to play, or goes back to editing.
    fn toggle_play(&mut self, session: &mut Session, from_pointer: bool) {
        if session.is_playing() {
            session.stop_playing();
        } else {
            self.shows_source = false;
            session.play(self.canvas.feet_at_pointer().filter(|_| from_pointer));
        }
    }
}
