//! Help that names keys, according to the player's bindings and the labels on their keyboard.

use super::context::Context;
use crate::engine::Key;
use crate::format::saves::Action;
use crate::rules::GameState;

/// A piece of help about keys. Apart from `abilities`, the strings are names of keys.
pub enum KeyHelp {
    /// How to skip the current cutscene.
    SkipCutscene { key: &'static str },
    /// In a level with an eight-way dash, Up aims the dash and does not jump.
    UpAims { up: String, jump: String },
    /// Any of these keys uses these abilities.
    Ability { keys: Vec<String>, abilities: Vec<String> },
    /// The basic keys, in a terminal that does not report key releases.
    StickyBasics { left: String, right: String, down: String, jump: Vec<String>, rewind: String, quit: &'static str },
    /// How to aim a dash, in a terminal that does not report key releases.
    StickyAimedDash { up: String, down: String, dash: String },
    /// This key uses these abilities, in a terminal that does not report key releases.
    StickyAbility { key: String, abilities: Vec<String> },
}

/// The pair of keys that step a paused game by one tick, or the names of those keys.
pub struct StepKeys<K> {
    pub forward: K,
    pub back: K,
}

/// Returns the name of the first key that is bound to `action` on the device that the player is using. A touch control
/// is named after its action, as in "JUMP".
pub fn key_name(action: Action, context: &Context) -> String {
    let input = &context.input;
    if input.is_touch {
        action.setting_name().to_uppercase()
    } else {
        context.preferences.keys.first_key_name(action, input.is_using_pad(), &input.layout)
    }
}

/// Returns the name of the button that confirms, on the device that the player is using.
pub fn confirm_key_name(context: &Context) -> &'static str {
    if context.input.is_touch {
        "JUMP"
    } else if context.input.is_using_pad() {
        "South"
    } else {
        "Enter"
    }
}

/// Returns the keys that step a paused game: those labelled `.` and `,` on the player's keyboard.
pub fn step_keys(context: &Context) -> StepKeys<Key> {
    let layout = &context.input.layout;
    StepKeys { forward: layout.key_labelled('.'), back: layout.key_labelled(',') }
}

/// Returns the names of the keys that step a paused game forward and back by one tick.
pub fn step_key_names(context: &Context) -> StepKeys<String> {
    let keys = step_keys(context);
    let layout = &context.input.layout;
    StepKeys { forward: layout.key_name(keys.forward), back: layout.key_name(keys.back) }
}

/// Lists the names of the player's current abilities (special moves, such as the dash) that use the button of `action`,
/// with spaces for underscores.
fn abilities_using(action: Action, state: &GameState) -> Vec<String> {
    let mut names = Vec::new();
    for (ability, _) in state.abilities() {
        if ability.moves.buttons.has(action.button()) {
            names.push(ability.name.replace('_', " "));
        }
    }
    names
}

/// Lists help for the pause menu about the controls that only some levels have: an aimed dash, and abilities that use
/// the A and B buttons.
pub fn special_keys(state: &GameState, context: &Context) -> Vec<KeyHelp> {
    let mut lines = Vec::new();
    if state.tuning().has_eight_way_dash {
        lines.push(KeyHelp::UpAims { up: key_name(Action::Up, context), jump: key_name(Action::Jump, context) });
    }
    for action in [Action::A, Action::B] {
        let abilities = abilities_using(action, state);
        if !abilities.is_empty() {
            lines.push(KeyHelp::Ability { keys: keyboard_and_pad_names(action, context), abilities });
        }
    }
    lines
}

/// Returns the names of the first key and the first gamepad button that are bound to `action`. With touch controls, it
/// returns only the name of the touch button.
fn keyboard_and_pad_names(action: Action, context: &Context) -> Vec<String> {
    if context.input.is_touch {
        return vec![key_name(action, context)];
    }
    let first_name = |on_pad| context.preferences.keys.first_key_name(action, on_pad, &context.input.layout);
    let mut names = vec![first_name(false), first_name(true)];
    names.dedup();
    names
}

/// Returns the lines of help that are always shown in a terminal that does not report key releases. The last line has
/// the basic keys. If the player has an aimed dash, or abilities on A and B, a line above it names their keys.
pub fn sticky_keys_help(state: &GameState, context: &Context) -> Vec<String> {
    let name = |action| key_name(action, context).to_lowercase();
    let tuning = state.tuning();

    let mut special = Vec::new();
    if tuning.has_eight_way_dash && tuning.dash {
        let help =
            KeyHelp::StickyAimedDash { up: name(Action::Up), down: name(Action::Down), dash: name(Action::Dash) };
        special.push(help.to_string());
    }
    for action in [Action::A, Action::B] {
        let abilities = abilities_using(action, state);
        if !abilities.is_empty() {
            special.push(KeyHelp::StickyAbility { key: name(action), abilities }.to_string());
        }
    }

    let up_jumps = !tuning.has_eight_way_dash;
    let basics = KeyHelp::StickyBasics {
        left: name(Action::Left),
        right: name(Action::Right),
        down: name(Action::Down),
        jump: if up_jumps { vec![name(Action::Up), name(Action::Jump)] } else { vec![name(Action::Jump)] },
        rewind: name(Action::Rewind),
        quit: if context.is_bound(Key::Char('q')) { "ctrl-c" } else { "q" },
    };
    if special.is_empty() { vec![basics.to_string()] } else { vec![special.join("  "), basics.to_string()] }
}
