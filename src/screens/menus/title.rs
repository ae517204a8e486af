//! The title screen, over a level that the search is playing.

use glam::vec2;

use crate::engine::{Color, Effect, Medium, Picture, Rect, Text, Viewport, one_line};
use crate::rules::{GameState, step_with};
use crate::screens::Screen;
use crate::screens::menus::level_select::Select;
use crate::screens::menus::settings::Settings;
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::{Cursor, Menu, MenuInput, Pick};
use crate::screens::shared::run::Run;

#[derive(Clone, Copy)]
enum Choice {
    Play,
    Settings,
    Quit,
}

pub struct Title {
    cursor: Cursor,
    course: usize,
    demo: Run,
}

impl Title {
    pub fn open(context: &Context) -> Screen {
        Screen::Title(Box::new(Self { cursor: Cursor::default(), course: 0, demo: demo(0, context) }))
    }

    pub fn handle(mut self: Box<Self>, input: MenuInput, context: &mut Context) -> Screen {
        match menu(context).handle(&mut self.cursor, input, context) {
            Some(Pick::Accept(Choice::Play)) => return Select::open(context.campaign.first_unwon(), context),
            Some(Pick::Accept(Choice::Settings)) => return Settings::open(Screen::Title(self)),
            Some(Pick::Accept(Choice::Quit)) => context.effects.push(Effect::Quit),
            Some(Pick::Back) => self.cursor.row = menu(context).content.rows.len() - 1,
            Some(Pick::Adjust(..)) | None => {}
        }
        Screen::Title(self)
    }

    /// Goes through the levels that have been won, so that it gives nothing away. A terminal's stays still.
    pub fn tick(&mut self, context: &Context) {
        let campaign = &context.campaign;
        match campaign.levels[self.course].ghost.tape.input_after(self.demo.state.tick()) {
            _ if context.viewport.medium != Medium::Pixels => {}
            Some(buttons) => _ = self.demo.advance(step_with(&self.demo.state, buttons)),
            None if campaign.levels[self.course].ghost.tape.ticks() == 0 => self.demo.idle(),
            None => {
                self.course =
                    (self.course + 1..campaign.levels.len()).find(|&course| campaign.is_won(course)).unwrap_or(0);
                self.demo = demo(self.course, context);
            }
        }
    }

    pub fn view(&self, context: &Context, viewport: Viewport, fraction: f32) -> Picture {
        let palette = self.demo.state.level().spec().look.palette;
        // On an upright page, the level stays above the menu and is no higher than it is wide.
        let is_upright = context.is_a_page && viewport.size.y > 0.8 * viewport.size.x;
        let height = if is_upright { viewport.size.x.min(0.75 * viewport.size.y).round() } else { viewport.size.y };
        let scene = Viewport { size: viewport.size.with_y(height), ..viewport };
        let (mut picture, _) = self.demo.view(scene, fraction);
        if is_upright {
            picture.fill(Rect { min: vec2(0.0, height), max: viewport.size }, palette.ground);
        }
        draw_name(&mut picture, &one_line(&context.campaign.outline.name), scene, palette.ground.faded(0.6));
        menu(context).draw(&mut picture, context, viewport, self.cursor, &palette);
        picture
    }
}

/// As large as fits, on up to three lines.
fn draw_name(picture: &mut Picture, name: &str, viewport: Viewport, shadow: Color) {
    let lines_at = |scale: f32| textwrap::wrap(name, (0.92 * viewport.size.x / Text::CELL.x / scale) as usize);
    let fits = |&scale: &f32| {
        let lines = lines_at(scale);
        lines.len() as f32 * scale * 10.0 <= viewport.size.y * 0.36 && lines.join(" ") == name
    };
    // In a terminal, a dot of the font is a block or the name is plain text.
    let scales: &[f32] = match viewport.medium {
        Medium::Pixels => &[7.0, 6.0, 5.0, 4.0, 3.0, 2.0],
        Medium::Blocks => &[Text::CELL.x],
        Medium::Glyphs => &[],
    };
    let scale = scales.iter().copied().find(fits).unwrap_or(1.0);
    let (lines, pitch) = (lines_at(scale), (scale * 10.0).max(Text::CELL.y));
    for (row, line) in lines.iter().take(3).enumerate() {
        let down = (row as f32 - (lines.len().min(3) - 1) as f32 / 2.0) * pitch;
        let text = Text::centred(viewport.size * vec2(0.5, 0.22) + vec2(0.0, down), line, Color::WHITE, scale);
        match viewport.medium {
            Medium::Pixels => {
                picture.write(Text { at: text.at + (scale * 0.6).floor(), color: shadow, ..text.clone() });
                picture.write(text);
            }
            _ if scale > 1.0 => {
                let logo = Text { at: (text.at / Text::CELL.x).round() * Text::CELL.x, ..text };
                logo.glyph_rects().into_iter().for_each(|stroke| picture.fill(stroke, Color::WHITE));
            }
            _ => picture.write(Text { bold: true, ..text }),
        }
    }
}

fn demo(course: usize, context: &Context) -> Run {
    let mut run = Run::new(GameState::new(context.campaign.levels[course].level.clone()), context);
    (run.stage.reduce_motion, run.stage.hide_speech) = (true, true);
    run.stage.controls.clear();
    run
}

fn menu(context: &Context) -> Menu<Choice> {
    let quit = (!context.is_a_page).then_some(("Quit", Choice::Quit));
    Menu::new("", [("Play", Choice::Play), ("Settings", Choice::Settings)].into_iter().chain(quit))
}
