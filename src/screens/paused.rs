//! The pause menu, and stepping a tick at a time.

use glam::vec2;

use super::context::Context;
use super::menu::{Menu, MenuInput, Pick};
use super::origin::Origin;
use super::play_input::PlayInput;
use super::playing::Playing;
use super::request::Request;
use super::settings::Settings;
use super::{Screen, help, hud};
use crate::engine::{Color, Input, Key, Picture, Viewport};
use crate::format::saves::Action;
use crate::rules::ControlEvent;

#[derive(Clone, Copy)]
enum Choice {
    Resume,
    Restart,
    Settings,
    Download,
    Leave,
}

/// What is over the level.
#[derive(Clone, Copy, PartialEq)]
enum Cover {
    Menu,
    /// Only a hint, so that the level can be seen and the arrows can be held.
    Stepping,
    /// Only a hint, since the focus has probably gone to the level's editor.
    Editing,
}

pub struct Paused {
    pub playing: Box<Playing>,
    cursor: usize,
    cover: Cover,
}

impl Paused {
    /// Pauses because of `input`.
    pub fn open(playing: Box<Playing>, input: Input) -> Screen {
        let cover = if input == Input::Interrupted && playing.live.is_watched() { Cover::Editing } else { Cover::Menu };
        Screen::Paused(Self { playing, cursor: 0, cover })
    }

    /// After a save has ended what he was shown.
    pub fn for_editing(playing: Box<Playing>) -> Screen {
        Screen::Paused(Self { playing, cursor: 0, cover: Cover::Editing })
    }

    pub fn handle(mut self, input: Input, context: &mut Context) -> Screen {
        let [on, back] = help::step_keys(context);
        match (input, MenuInput::of(input), self.cover) {
            (Input::Press(key), ..) if key == on => return self.step(context),
            (Input::Press(key), ..) if key == back => {
                context.hands.use_up_press();
                (self.cover, self.playing.assisted) = (Cover::Stepping, true);
                self.playing.run.go_back(1);
            }
            (Input::KeyReleases(_), ..) => self.playing.obey(PlayInput::Control(ControlEvent::ReleaseAll), context),
            (Input::Press(Key::Function(key)), ..) => self.playing.obey(PlayInput::Tool(key), context),
            (Input::Press(Key::Enter), _, Cover::Stepping) => {
                context.hands.use_up_press();
                return self.playing.resume(context);
            }
            (_, Some(MenuInput::Back), Cover::Stepping) | (_, Some(MenuInput::Move(_)), Cover::Editing) => {
                context.hands.use_up_press();
                self.cover = Cover::Menu;
            }
            (_, Some(input @ (MenuInput::Accept | MenuInput::Back)), Cover::Editing)
            | (_, Some(input), Cover::Menu) => {
                return self.choose(input, context);
            }
            _ => {}
        }
        Screen::Paused(self)
    }

    /// One tick, with the keys that are held.
    fn step(mut self, context: &mut Context) -> Screen {
        context.hands.use_up_press();
        self.playing.take_hold(context);
        (self.playing.assisted, self.playing.rewinding) = (true, false);
        self.playing.step_once(context);
        self.playing
            .outcome(context)
            .unwrap_or_else(|playing| Screen::Paused(Self { playing, cursor: 0, cover: Cover::Stepping }))
    }

    fn choose(mut self, input: MenuInput, context: &mut Context) -> Screen {
        match self.menu(context).handle(&mut self.cursor, input, context) {
            Some(Pick::Accept(Choice::Resume) | Pick::Back) => self.playing.resume(context),
            Some(Pick::Accept(Choice::Restart)) => self.playing.restart(context),
            Some(Pick::Accept(Choice::Settings)) => Settings::open(Screen::Paused(self)),
            Some(Pick::Accept(Choice::Leave)) => self.playing.leave(context),
            Some(Pick::Accept(Choice::Download)) => {
                context.requests.push(Request::Download(Box::new(self.playing.recording())));
                Screen::Paused(self)
            }
            Some(Pick::Adjust(..)) | None => Screen::Paused(self),
        }
    }

    fn menu(&self, context: &Context) -> Menu<Choice> {
        let mut rows = vec![("Resume", Choice::Resume), ("Restart", Choice::Restart), ("Settings", Choice::Settings)];
        rows.extend(context.is_a_page.then_some(("Save this run", Choice::Download)));
        rows.extend(match self.playing.origin {
            Origin::Alone => (!context.is_a_page).then_some(("Quit", Choice::Leave)),
            _ => Some(("Leave level", Choice::Leave)),
        });
        let [on, back] = help::step_names(context);
        let lines = help::unusual_keys(&self.playing.run.state, context);
        let keys = format!("[{}] restart   {on} {back} step", help::name(Action::Restart, context));
        Menu { lines, footer: if context.hands.is_touch { String::new() } else { keys }, ..Menu::new("Paused", rows) }
    }

    pub fn view(&self, context: &Context, viewport: Viewport) -> Picture {
        let mut picture = self.playing.view(context, viewport, 1.0);
        let [on, back] = help::step_names(context);
        let mut hint = |text: &str| hud::label(&mut picture, viewport, text, Color::WHITE, vec2(0.5, 0.08));
        match self.cover {
            Cover::Stepping => hint(&format!("{on} next tick   {back} last tick   [Enter] resume")),
            Cover::Editing => hint("Paused. Saves still show. Enter resumes."),
            Cover::Menu => self.menu(context).draw(
                &mut picture,
                viewport,
                self.cursor,
                &self.playing.run.state.level().spec().look.palette,
            ),
        }
        picture
    }
}
