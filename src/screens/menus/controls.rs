//! Rebinding: choose an action, then press the key or the pad button for it.

use crate::engine::{Input, Key, Picture, Viewport};
use crate::format::saves::{Action, Bindings};
use crate::rules::Palette;
use crate::screens::Screen;
use crate::screens::menus::settings::Settings;
use crate::screens::shared::context::Context;
use crate::screens::shared::key_help as help;
use crate::screens::shared::menu::{self, Cursor, Menu, MenuInput, Pick, Row};

#[derive(Clone, Copy)]
enum Choice {
    Bind(Action),
    Reset,
    Back,
}

pub struct Controls {
    pub settings: Settings,
    /// Each action that this game has, with its label.
    actions: Vec<(Action, String)>,
    cursor: Cursor,
    waiting_for: Option<Action>,
}

impl Controls {
    pub fn open(mut settings: Settings, context: &Context) -> Screen {
        let state = settings.from.playing_mut().map(|playing| &playing.run.state);
        let is_used = |action: Action| {
            state.map_or(context.campaign.has_own_abilities, |state| state.ability_buttons().has(action.button()))
        };
        let label = |action: Action| match action {
            Action::Up if state.is_some_and(|state| state.tuning().has_eight_way_dash) => "Up/aim".into(),
            Action::Up => "Up/climb".into(),
            Action::A | Action::B => format!("Ability {action:?}"),
            _ => format!("{action:?}"),
        };
        let listed = Action::ALL.into_iter().filter(|&action| !action.is_ability_button() || is_used(action));
        let actions = listed.map(|action| (action, label(action))).collect();
        Screen::Controls(Self { settings, actions, cursor: Cursor::default(), waiting_for: None })
    }

    pub fn wants_a_key(&self) -> bool {
        self.waiting_for.is_some()
    }

    pub fn handle(mut self, input: Input, context: &mut Context) -> Screen {
        match (self.waiting_for, input, MenuInput::of(input)) {
            (Some(action), Input::Press(key), _) => {
                self.waiting_for = None;
                context.hands.use_up_press();
                if Bindings::can_bind(key) && !matches!(key, Key::Touch(_)) {
                    context.preferences.keys.bind(action, key, &context.hands.layout);
                    context.save_preferences();
                }
            }
            (None, _, Some(input)) => match self.menu(context).handle(&mut self.cursor, input, context) {
                Some(Pick::Accept(Choice::Bind(action))) => self.waiting_for = Some(action),
                Some(Pick::Accept(Choice::Reset)) => {
                    context.preferences.keys = Bindings::default();
                    context.save_preferences();
                }
                Some(Pick::Accept(Choice::Back) | Pick::Back) => return Screen::Settings(self.settings),
                Some(Pick::Adjust(..)) | None => {}
            },
            _ => {}
        }
        Screen::Controls(self)
    }

    fn menu(&self, context: &Context) -> Menu<Choice> {
        let row = |&(action, ref label): &(Action, String)| {
            let names = |on_pad| help::names(action, on_pad, context).join(", ");
            let keys = if self.waiting_for == Some(action) {
                "press a key or button".into()
            } else {
                format!("{:<12}  {}", names(false), names(true))
            };
            (Row::new(&format!("{label:<10}"), &format!("{keys:<27}")), Choice::Bind(action))
        };
        let others = [("Reset all".into(), Choice::Reset), ("Back".into(), Choice::Back)];
        let mut menu = Menu::new("Controls", self.actions.iter().map(row).chain(others));
        menu.content.heading = format!("{:<14}{:<13}", "keyboard", "pad");
        if context.hands.is_touch {
            menu.content.paragraphs.push("For keys and pads.".into());
        }
        menu
    }

    pub fn view(&self, context: &Context, viewport: Viewport, fraction: f32) -> Picture {
        let mut picture = menu::backdrop(Palette::default(), context, viewport, fraction);
        self.menu(context).draw(&mut picture, context, viewport, self.cursor, &Palette::default());
        picture
    }
}
