//! The pause menu, and stepping a tick at a time.

use crate::engine::{Input, Key, Picture, Viewport};
use crate::format::saves::Action;
use crate::rules::ControlEvent;
use crate::screens::Screen;
use crate::screens::menus::settings::Settings;
use crate::screens::play::mode::PlayMode;
use crate::screens::play::playing::Playing;
use crate::screens::request::Request;
use crate::screens::shared::context::Context;
use crate::screens::shared::key_help as help;
use crate::screens::shared::menu::{Cursor, Menu, MenuInput, Pick};
use crate::screens::shared::play_input::{PlayInput, Tool};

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
enum Overlay {
    Menu,
    /// Only a hint, so that the level can be seen and the arrows can be held.
    Stepping,
    /// Only a hint, since the focus has probably gone to the level's editor.
    Editing,
    /// Only "Resume", since the click that brings the focus back must not choose anything else.
    Away,
}

pub struct Paused {
    pub playing: Box<Playing>,
    cursor: Cursor,
    overlay: Overlay,
}

impl Paused {
    /// Pauses because of `input`.
    pub fn open(playing: Box<Playing>, input: Input) -> Screen {
        let overlay = match input {
            Input::Interrupted if playing.live.is_watched() => Overlay::Editing,
            Input::Interrupted => Overlay::Away,
            _ => Overlay::Menu,
        };
        Screen::Paused(Self { playing, cursor: Cursor::default(), overlay })
    }

    pub fn at_menu(playing: Box<Playing>) -> Screen {
        Screen::Paused(Self { playing, cursor: Cursor::default(), overlay: Overlay::Menu })
    }

    /// After a save has ended what he was shown.
    pub fn for_editing(playing: Box<Playing>) -> Screen {
        Screen::Paused(Self { playing, cursor: Cursor::default(), overlay: Overlay::Editing })
    }

    pub fn handle(mut self, input: Input, context: &mut Context) -> Screen {
        let [on, back] = help::step_keys(context);
        match (input, MenuInput::of(input), self.overlay) {
            (Input::Press(key), ..) if key == on => return self.step(context),
            (Input::Press(key), ..) if key == back => {
                context.hands.use_up_press();
                (self.overlay, self.playing.assisted) = (Overlay::Stepping, true);
                self.playing.run.go_back(1);
            }
            (Input::ReportsKeyReleases(_), ..) => {
                self.playing.obey(PlayInput::Control(ControlEvent::ReleaseAll), context)
            }
            (Input::Press(Key::Function(_)), ..) => {
                Tool::of(input).into_iter().for_each(|tool| self.playing.use_tool(tool, context))
            }
            (Input::Press(Key::Enter), _, Overlay::Stepping) => {
                context.hands.use_up_press();
                return self.playing.resume(context);
            }
            (_, Some(MenuInput::Back), Overlay::Stepping) => {
                context.hands.use_up_press();
                self.overlay = Overlay::Menu;
            }
            (_, Some(MenuInput::Accept | MenuInput::Back | MenuInput::Click), Overlay::Editing | Overlay::Away) => {
                context.hands.use_up_press();
                return self.playing.resume(context);
            }
            (Input::Press(key), _, Overlay::Editing | Overlay::Away) if context.is_bound(key) => {
                // The key also makes its move, so play is told of it afresh.
                context.hands.use_up_press();
                self.playing.take_hold(context);
                context.hands.note(input);
                return self.playing.handle(input, context);
            }
            (_, Some(input), Overlay::Menu) => return self.choose(input, context),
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
        self.playing.outcome(context).unwrap_or_else(|playing| {
            Screen::Paused(Self { playing, cursor: Cursor::default(), overlay: Overlay::Stepping })
        })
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
        if self.overlay == Overlay::Away {
            let hint = if context.hands.is_touch { "Tap to resume." } else { "Click or move to resume." };
            return Menu::new("Paused", [("Resume", Choice::Resume)]).with_text(vec![hint.into()]);
        }
        let mut rows = vec![("Resume", Choice::Resume), ("Restart", Choice::Restart), ("Settings", Choice::Settings)];
        rows.extend(context.is_a_page.then_some(("Save this run", Choice::Download)));
        rows.extend(match self.playing.mode {
            PlayMode::Alone => (!context.is_a_page).then_some(("Quit", Choice::Leave)),
            _ => Some(("Leave level", Choice::Leave)),
        });
        let [on, back] = help::step_names(context);
        let lines = help::unusual_keys(&self.playing.run.state, context);
        let mut menu = Menu::new("Paused", rows).with_text(lines);
        if !context.hands.is_touch {
            let restart = help::name(Action::Restart, context);
            for row in &mut menu.content.rows {
                row.note = format!("[{restart}] restart   {on}\u{a0}{back}\u{a0}step");
            }
        }
        menu
    }

    pub fn view(&self, context: &Context, viewport: Viewport) -> Picture {
        let [on, back] = help::step_names(context);
        let hint = match self.overlay {
            Overlay::Stepping => &format!("{on} next tick   {back} last tick   [Enter] resume"),
            Overlay::Editing => "Paused. Saves still show. Click or move to resume.",
            Overlay::Menu | Overlay::Away => "",
        };
        let mut picture = self.playing.view(context, viewport, 1.0, hint);
        if hint.is_empty() {
            let palette = &self.playing.run.state.level().spec().look.palette;
            self.menu(context).draw(&mut picture, context, viewport, self.cursor, palette);
        }
        picture
    }
}
