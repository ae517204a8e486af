//! The key bindings screen: the player chooses an action, and then presses the key or gamepad button to use for it.

use crate::engine::{Input, Key, Picture, Viewport};
use crate::format::saves::{Action, Bindings};
use crate::rules::{GameState, Palette};
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::{self, Cursor, Menu, MenuEvent, Row};
use crate::screens::transition::Transition;

/// A row of the key bindings menu.
#[derive(Clone, Copy)]
enum Choice {
    Bind(Action),
    ResetAll,
    Back,
}

/// The screen on which the player changes key bindings.
pub struct ControlsScreen {
    /// The actions that can be bound, each with its label.
    actions: Vec<(Action, String)>,
    cursor: Cursor,
    /// The action that the next key press will be bound to.
    action_to_bind: Option<Action>,
}

impl ControlsScreen {
    /// Creates the screen. `state` is that of the paused level, if there is one. It decides which actions are listed.
    pub fn new(state: Option<&GameState>, context: &Context) -> Self {
        let mut actions = Vec::new();
        for action in Action::ALL {
            if is_usable(action, state, context) {
                actions.push((action, action_label(action, state)));
            }
        }
        Self { actions, cursor: Cursor::default(), action_to_bind: None }
    }

    /// Returns whether the next key press will be bound to an action.
    pub fn is_waiting_for_key(&self) -> bool {
        self.action_to_bind.is_some()
    }

    /// Binds the pressed key if the screen is waiting for one. Otherwise it passes `input` to the menu.
    pub fn handle(&mut self, input: Input, context: &mut Context) -> Option<Transition> {
        if let Some(action) = self.action_to_bind {
            if let Input::Press(key) = input {
                self.action_to_bind = None;
                bind(action, key, context);
            }
            return None;
        }
        match self.menu(context).handle(&mut self.cursor, input, context)? {
            MenuEvent::Chosen(Choice::Bind(action)) => self.action_to_bind = Some(action),
            MenuEvent::Chosen(Choice::ResetAll) => {
                context.preferences.keys = Bindings::default();
                context.save_preferences();
            }
            MenuEvent::Chosen(Choice::Back) | MenuEvent::Back => return Some(Transition::Back),
            MenuEvent::Adjusted(..) => {}
        }
        None
    }

    /// Builds the menu: a table with a row for each action, and columns for its keys and its gamepad buttons.
    fn menu(&self, context: &Context) -> Menu<Choice> {
        let mut rows = Vec::new();
        for (action, label) in &self.actions {
            let key_names =
                |on_pad| context.preferences.keys.key_names(*action, on_pad, &context.input.layout).join(", ");
            let keys = if self.action_to_bind == Some(*action) {
                "press a key or button".into()
            } else {
                format!("{:<12}  {}", key_names(false), key_names(true))
            };
            // Values are right-aligned, so padding them all to one width makes the columns line up.
            rows.push((Row::new(&format!("{label:<10}"), &format!("{keys:<27}")), Choice::Bind(*action)));
        }
        rows.push(("Reset all".into(), Choice::ResetAll));
        rows.push(("Back".into(), Choice::Back));

        let mut menu = Menu::new("Controls", rows);
        menu.content.heading = format!("{:<14}{:<13}", "keyboard", "pad");
        if context.input.is_touch { menu.with_text(["For keys and pads."]) } else { menu }
    }

    /// Draws the key bindings menu over drifting scenery.
    ///
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one, for smooth motion between
    /// ticks.
    pub fn view(&self, context: &Context, viewport: Viewport, tick_fraction: f32) -> Picture {
        let mut picture = menu::backdrop(Palette::default(), context, viewport, tick_fraction);
        self.menu(context).draw(&mut picture, context, viewport, self.cursor, &Palette::default());
        picture
    }
}

/// Binds `key` to `action` and saves the change. A key that cannot be bound, such as Esc or a touch control, changes
/// nothing.
fn bind(action: Action, key: Key, context: &mut Context) {
    // The key must not also act in play when the game resumes.
    context.input.consume_last_press();
    if Bindings::can_bind(key) && !matches!(key, Key::Touch(_)) {
        context.preferences.keys.bind(action, key, &context.input.layout);
        context.save_preferences();
    }
}

/// Returns whether `action` is worth listing. The A and B buttons are listed only if the player has an ability that
/// uses them in `state` or, when no level is in play, if the program adds abilities of its own.
fn is_usable(action: Action, state: Option<&GameState>, context: &Context) -> bool {
    if !action.is_ability_button() {
        return true;
    }
    match state {
        Some(state) => state.ability_buttons().has(action.button()),
        None => context.campaign.has_own_abilities,
    }
}

/// Returns the menu's label for `action`. The label of Up depends on whether it aims a dash in the paused level's
/// `state`.
fn action_label(action: Action, state: Option<&GameState>) -> String {
    match action {
        Action::Up if state.is_some_and(|state| state.tuning().has_eight_way_dash) => "Up/aim".into(),
        Action::Up => "Up/climb".into(),
        Action::A | Action::B => format!("Ability {action:?}"),
        _ => format!("{action:?}"),
    }
}
