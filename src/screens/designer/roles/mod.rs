//! F4: a map tinted by role, where a click or a key corrects what it was taken for.

mod camera;
mod picker;
mod tint;

use std::sync::Arc;

use glam::{IVec2, Vec2, ivec2, vec2};

use crate::engine::{Color, Effect, Input, Key, Picture, Viewport};
use crate::format::{LevelName, MapDefect, RoleMap};
use crate::rules::Level;
use crate::screens::Screen;
use crate::screens::play::mode::PlayMode;
use crate::screens::play::playing::Playing;
use crate::screens::shared::colors::{BAD, DIM, WARNING};
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::MenuInput;
use crate::screens::shared::play_input::Tool;
use crate::show::text_box::TextBox;
use camera::Camera;
use picker::{Picked, Picker};

/// A held arrow waits this many ticks, and then moves the cursor once in so many.
const REPEAT: (u32, u32) = (15, 2);
/// The mouse drags the map once it has gone this far with its button down.
const LEAST_DRAG: f32 = 4.0;

pub struct Roles {
    /// There is none until the map first makes a level.
    pub playing: Option<Box<Playing>>,
    name: LevelName,
    /// Until it is moved, it is where the guy is.
    cursor: Option<IVec2>,
    camera: Camera,
    picker: Option<Picker>,
    /// The way of the arrow that is down, and the uptime when it went down.
    held: Option<(IVec2, u32)>,
    /// Where the mouse last had hold of the map, and whether it has dragged it.
    grip: Option<(Vec2, bool)>,
}

impl Roles {
    pub fn open(name: LevelName, playing: Option<Box<Playing>>, context: &mut Context) -> Screen {
        context.corrector.refresh(&mut context.requests);
        let camera = Camera::default();
        Screen::Roles(Box::new(Self { playing, name, cursor: None, camera, picker: None, held: None, grip: None }))
    }

    pub fn reload(&mut self, level: Arc<Level>, context: &mut Context) {
        match &mut self.playing {
            Some(playing) => playing.reload(level, context),
            None => self.playing = Some(Playing::begin(self.name.clone(), level, PlayMode::Alone, context)),
        }
    }

    /// The map has been read again, so what the picker held may be gone.
    pub fn take_chart(&mut self, chart: Option<&RoleMap>) {
        let Some(chart) = chart else { return };
        self.cursor = Some(self.cursor(chart));
        self.picker = self.picker.take().and_then(|picker| picker.again(chart));
    }

    fn cursor(&self, chart: &RoleMap) -> IVec2 {
        // An infinite map's level has sky above the chart.
        let state = self.playing.as_ref().map(|playing| &playing.run.state);
        let guy = state.map(|it| it.guy().body().standing_cell() - (it.level().terrain().size() - chart.size()));
        self.cursor.or(guy).unwrap_or(chart.size() / 2).clamp(IVec2::ZERO, chart.size() - 1)
    }

    pub fn handle(mut self: Box<Self>, input: Input, context: &mut Context) -> Screen {
        if matches!(input, Input::Release(_) | Input::Interrupted) {
            self.held = None;
        }
        let is_back = MenuInput::of(input) == Some(MenuInput::Back) && self.picker.is_none();
        if is_back || Tool::of(input) == Some(Tool::Roles) {
            context.hands.use_up_press();
            match self.playing.take() {
                Some(playing) => return playing.go_on(context),
                None => context.effects.extend(is_back.then_some(Effect::Quit)),
            }
        }
        let Context { corrector, requests, viewport, mouse, .. } = context;
        let Some(chart) = corrector.chart.as_deref() else { return Screen::Roles(self) };
        let is_typed = |mark| input == Input::Press(context.hands.layout.key_labelled(mark));
        let (cursor, is_low) = (self.cursor(chart), self.is_low(chart, *viewport));
        if let Some(picker) = &mut self.picker {
            match picker.handle(input, chart, *viewport, is_low, *mouse) {
                None => {}
                Some(Picked::Nothing) => self.picker = None,
                Some(Picked::Choice) => {
                    let edits = picker.edits(chart, &corrector.users_keys);
                    corrector.correct(&edits, requests);
                    self.picker = None;
                }
            }
        } else if is_typed('z') || input == Input::Press(Key::Backspace) {
            corrector.undo(requests);
        } else if let (Some(Tool::TakeOffer), Some(playing)) = (Tool::of(input), &mut self.playing) {
            corrector.correct(&playing.live.take_offer(), requests);
        } else if input == Input::Press(Key::Tab) {
            let doubts = chart.doubtful_cells();
            let next = doubts.iter().find(|cell| cell.to_array() > cursor.to_array()).or(doubts.first());
            self.go_to(next.copied().unwrap_or(cursor), chart, *viewport);
        } else if let Some(step) = [('=', 1), ('+', 1), ('-', -1)].into_iter().find(|&(mark, _)| is_typed(mark)) {
            self.camera.zoom(step.1, chart.size(), cursor, *viewport);
        } else {
            self.steer(input, chart, *viewport, *mouse, context.uptime);
        }
        Screen::Roles(self)
    }

    fn steer(&mut self, input: Input, chart: &RoleMap, viewport: Viewport, mouse: Vec2, uptime: u32) {
        let cursor = self.cursor(chart);
        let way = match (MenuInput::of(input), input) {
            (Some(MenuInput::Move(step)), _) => ivec2(0, step),
            (Some(MenuInput::Adjust(step)), _) => ivec2(step, 0),
            (Some(MenuInput::Accept), _) => return self.picker = Some(Picker::open(chart, cursor)),
            (Some(MenuInput::Click), _) => return self.grip = Some((mouse, false)),
            (Some(MenuInput::Point(point)), _) => return self.point(point, chart, viewport),
            (_, Input::Release(Key::Mouse)) => {
                let clicked = self.camera.cell_at(mouse, chart.size(), cursor, viewport);
                let clicked = clicked.filter(|_| self.grip.is_some_and(|(_, has_dragged)| !has_dragged));
                (self.picker, self.grip) = (clicked.map(|cell| Picker::open(chart, cell)), None);
                return self.point(mouse, chart, viewport);
            }
            _ => return,
        };
        self.held = Some((way, uptime));
        self.go_to(cursor + way, chart, viewport);
    }

    fn point(&mut self, point: Vec2, chart: &RoleMap, viewport: Viewport) {
        let (size, cursor) = (chart.size(), self.cursor(chart));
        let drag = self.grip.filter(|&(from, has_dragged)| has_dragged || from.distance(point) >= LEAST_DRAG);
        self.camera.drag(drag.map_or(Vec2::ZERO, |(from, _)| point - from), size, cursor, viewport);
        self.grip = drag.map(|_| (point, true)).or(self.grip);
        self.cursor = self.camera.cell_at(point, size, cursor, viewport).or(self.cursor);
    }

    fn go_to(&mut self, cell: IVec2, chart: &RoleMap, viewport: Viewport) {
        let (from, to) = (self.cursor(chart), cell.clamp(IVec2::ZERO, chart.size() - 1));
        self.camera.follow(from, to, chart.size(), viewport);
        self.cursor = Some(to);
    }

    pub fn tick(&mut self, context: &Context) {
        let (Some((way, since)), Some(chart)) = (self.held, &context.corrector.chart) else { return };
        if (context.uptime - since).checked_sub(REPEAT.0).is_some_and(|ticks| ticks % REPEAT.1 == 0) {
            self.go_to(self.cursor(chart) + way, chart, context.viewport);
        }
    }

    /// Whether the cursor is in the lower half of the screen, so that the picker belongs in the upper.
    fn is_low(&self, chart: &RoleMap, viewport: Viewport) -> bool {
        let cursor = self.cursor(chart);
        self.camera.lens(chart.size(), cursor, viewport).point(cursor.as_vec2() * 16.0 + 8.0).y > viewport.size.y / 2.0
    }

    pub fn view(&self, context: &Context, viewport: Viewport) -> Picture {
        let (corrector, mut picture) = (&context.corrector, Picture::new(tint::PAPER));
        let (top, bottom) = (vec2(viewport.size.x / 2.0, 0.0), vec2(viewport.size.x / 2.0, viewport.size.y));
        let Some(chart) = corrector.chart.as_deref() else {
            let line = corrector.problem.as_deref().map_or(("Reading the map", DIM), |problem| (problem, BAD));
            TextBox::new(viewport, 70, [line, ("[Esc] back", DIM)]).draw(
                &mut picture,
                viewport.size / 2.0,
                Vec2::splat(0.5),
            );
            return picture;
        };
        let cursor = self.cursor(chart);
        let lens = self.camera.lens(chart.size(), cursor, viewport);
        let shown =
            tint::draw(&mut picture, chart, self.picker.as_ref().map(Picker::outlook), cursor, lens, context.uptime);
        if let Some(picker) = &self.picker {
            picker.draw(&mut picture, chart, viewport, self.is_low(chart, viewport));
            return picture;
        }
        let mut status = self.status(chart, context);
        status.truncate(if viewport.size.y < 300.0 { 1 } else { 3 });
        TextBox::new(viewport, 100, status.iter().map(|(line, color)| (&**line, *color))).draw(
            &mut picture,
            top,
            vec2(0.5, 0.0),
        );
        let here = chart.pieces_at(cursor).first().map_or("nothing".into(), |&id| chart.describe(id));
        let (here, keys) = (format!("{cursor} {here}"), self.keys(chart, context));
        let text_box = TextBox::new(viewport, 100, [(&*here, Color::WHITE), (&*keys, DIM)]);
        text_box.draw(&mut picture, bottom, vec2(0.5, 1.0));
        tint::draw_key(&mut picture, &shown, viewport, viewport.size.y - text_box.size().y);
        picture
    }

    /// What to do next, or else the verdict.
    fn status(&self, chart: &RoleMap, context: &Context) -> Vec<(String, Color)> {
        let live = self.playing.as_ref().map(|playing| &playing.live);
        let advice = |text: &str| vec![(text.into(), WARNING)];
        match (&context.corrector.problem, &chart.defect, live.and_then(|live| live.problem.as_ref())) {
            (Some(problem), ..) => vec![(problem.clone(), BAD)],
            (_, Some(MapDefect::NoGround), _) => advice("No ground was found. Click on some, and choose solid."),
            (_, Some(MapDefect::NoAir), _) => advice("Every cell is solid. Click on the sky, and choose decor."),
            (_, Some(MapDefect::Other(problem)), _) => vec![(problem.headline(), BAD)],
            (.., Some(problem)) => vec![(problem.clone(), BAD)],
            (_, Some(MapDefect::NoGoal), _) => {
                let mut lines = advice("No goal was found. Click where the level ends, or press F4 to play without.");
                lines.extend(live.and_then(|live| live.offer()));
                lines
            }
            _ => live.map_or(Vec::new(), |live| live.verdict().into_iter().chain(live.offer()).collect()),
        }
    }

    fn keys(&self, chart: &RoleMap, context: &Context) -> String {
        let file = chart.legend_path.file_name().unwrap_or_default().display();
        let keys = [
            Some("[Enter] choose".into()),
            (!chart.doubtful_cells().is_empty()).then(|| "[Tab] next ?".into()),
            Some("[-] [+] zoom".into()),
            context.corrector.can_undo().then(|| format!("[Z] undo in {file}")),
            Some(if self.playing.is_some() { "[F4] play" } else { "[Esc] quit" }.into()),
        ];
        Vec::from_iter(keys.into_iter().flatten()).join("  ")
    }
}
