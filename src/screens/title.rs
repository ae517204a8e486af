//! The title screen, over a level that the search is playing.

use glam::vec2;

use super::Screen;
use super::context::Context;
use super::menu::{Menu, MenuInput, Pick};
use super::run::Run;
use super::select::Select;
use super::settings::Settings;
use crate::engine::{Color, Effect, Medium, Picture, Text, Viewport};
use crate::rules::{GameState, step_with};

#[derive(Clone, Copy)]
enum Choice {
    Play,
    Settings,
    Quit,
}

pub struct Title {
    cursor: usize,
    stop: usize,
    demo: Run,
}

impl Title {
    pub fn open(context: &Context) -> Screen {
        Screen::Title(Box::new(Self { cursor: 0, stop: 0, demo: demo(0, context) }))
    }

    pub fn handle(mut self: Box<Self>, input: MenuInput, context: &mut Context) -> Screen {
        match menu().handle(&mut self.cursor, input, context) {
            Some(Pick::Accept(Choice::Play)) => return Select::open(context.campaign.first_unwon(), context),
            Some(Pick::Accept(Choice::Settings)) => return Settings::open(Screen::Title(self)),
            Some(Pick::Accept(Choice::Quit)) => context.effects.push(Effect::Quit),
            Some(Pick::Back) => self.cursor = menu().rows.len() - 1,
            Some(Pick::Adjust(..)) | None => {}
        }
        Screen::Title(self)
    }

    /// Goes through the levels that have been won, so that it gives nothing away. A terminal's stays still.
    pub fn tick(&mut self, context: &Context) {
        let campaign = &context.campaign;
        match campaign.stops[self.stop].proof.tape.after(self.demo.state.tick()) {
            _ if context.viewport.medium != Medium::Pixels => {}
            Some(buttons) => _ = self.demo.advance(step_with(&self.demo.state, buttons)),
            None => {
                self.stop = (self.stop + 1..campaign.stops.len()).find(|&stop| campaign.is_won(stop)).unwrap_or(0);
                self.demo = demo(self.stop, context);
            }
        }
    }

    pub fn view(&self, _: &Context, viewport: Viewport, fraction: f32) -> Picture {
        let palette = self.demo.state.level().spec().look.palette;
        let (mut picture, _) = self.demo.view(viewport, fraction);
        let centre = viewport.size * vec2(0.5, 0.22);
        let name = |scale| Text::centred(centre, "boxhop", Color::WHITE, scale);
        match viewport.medium {
            Medium::Pixels => {
                picture.write(Text::centred(centre + 4.0, "boxhop", palette.ground.faded(0.6), 7.0));
                picture.write(name(7.0));
            }
            // A dot of the font to a block.
            Medium::Blocks => {
                let logo = name(Text::CELL.x);
                let logo = Text { at: (logo.at / Text::CELL.x).round() * Text::CELL.x, ..logo };
                logo.strokes().into_iter().for_each(|stroke| picture.fill(stroke, Color::WHITE));
            }
            Medium::Glyphs => picture.write(Text { bold: true, ..name(1.0) }),
        }
        menu().draw(&mut picture, viewport, self.cursor, &palette);
        picture
    }
}

fn demo(stop: usize, context: &Context) -> Run {
    let mut run = Run::new(GameState::new(context.campaign.stops[stop].level.clone()));
    (run.stage.calm, run.stage.silent) = (true, true);
    run
}

fn menu() -> Menu<Choice> {
    Menu::new("", [("Play", Choice::Play), ("Settings", Choice::Settings), ("Quit", Choice::Quit)])
}
