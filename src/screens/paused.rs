//! The pause menu, and stepping a tick at a time.

use glam::vec2;

use super::context::Context;
use super::hands::PlayInput;
use super::menu::{Menu, MenuInput, Pick};
use super::playing::{Origin, Playing};
use super::settings::Settings;
use super::{Screen, hud};
use crate::engine::{Color, Input, Key, PadButton, Picture, Viewport};
use crate::format::saves::Action;

#[derive(Clone, Copy)]
enum Choice {
    Resume,
    Restart,
    Settings,
    Leave,
}

pub struct Paused {
    pub playing: Box<Playing>,
    cursor: usize,
    /// Stepping puts the menu away, so that the level can be seen and the arrows can be held.
    stepping: bool,
}

impl Paused {
    pub fn open(playing: Box<Playing>) -> Screen {
        Screen::Paused(Self { playing, cursor: 0, stepping: false })
    }

    pub fn handle(mut self, input: Input, context: &mut Context) -> Screen {
        match input {
            Input::Press(Key::Char('.')) => return self.step(context),
            Input::Press(Key::Char(',')) => {
                (self.stepping, self.playing.assisted) = (true, true);
                self.playing.run.go_back(1);
            }
            Input::Press(Key::Function(key)) => self.playing.obey(PlayInput::Tool(key), context),
            Input::Press(Key::Enter) if self.stepping => return self.playing.resume(context),
            Input::Press(Key::Escape | Key::Pad(PadButton::Start)) if self.stepping => self.stepping = false,
            _ if self.stepping => {}
            _ => return self.choose(MenuInput::of(input), context),
        }
        Screen::Paused(self)
    }

    /// One tick, with the keys that are held.
    fn step(mut self, context: &mut Context) -> Screen {
        self.playing.take_hold(&[Action::Rewind], context);
        self.playing.assisted = true;
        self.playing.step_once(context);
        let cursor = self.cursor;
        self.playing.outcome(context).unwrap_or_else(|playing| Screen::Paused(Self { playing, cursor, stepping: true }))
    }

    fn choose(mut self, input: Option<MenuInput>, context: &mut Context) -> Screen {
        match input.and_then(|input| self.menu().handle(&mut self.cursor, input, context)) {
            Some(Pick::Accept(Choice::Resume)) => self.playing.resume(context),
            Some(Pick::Accept(Choice::Restart)) => self.playing.restart(context),
            Some(Pick::Accept(Choice::Settings)) => Settings::open(Screen::Paused(self)),
            Some(Pick::Accept(Choice::Leave) | Pick::Back) => self.playing.leave(context),
            Some(Pick::Adjust(..)) | None => Screen::Paused(self),
        }
    }

    fn menu(&self) -> Menu<Choice> {
        let leave = if self.playing.origin == Origin::Alone { "Quit" } else { "Leave level" };
        let rows = [
            ("Resume", Choice::Resume),
            ("Restart", Choice::Restart),
            ("Settings", Choice::Settings),
            (leave, Choice::Leave),
        ];
        Menu { footer: ". steps a tick   F3 hitboxes".into(), ..Menu::new("Paused", rows) }
    }

    pub fn view(&self, context: &Context, viewport: Viewport) -> Picture {
        let mut picture = self.playing.view(context, viewport, 1.0);
        if self.stepping {
            hud::label(
                &mut picture,
                viewport,
                ". next tick   , last tick   Enter resumes",
                Color::WHITE,
                vec2(0.5, 0.9),
            );
        } else {
            self.menu().draw(&mut picture, viewport, self.cursor, &self.playing.run.state.level().spec().look.palette);
        }
        picture
    }
}
