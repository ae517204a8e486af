//! Help that names keys, as they are bound and as they are marked.

use crate::engine::Key;
use crate::format::saves::Action;
use crate::rules::GameState;
use crate::screens::shared::context::Context;
use crate::show::KeyNames;

/// The name of each key of `action` that is on a pad, or of each that isn't.
pub fn names(action: Action, on_pad: bool, context: &Context) -> Vec<String> {
    context.preferences.keys.key_names(action, on_pad, &context.hands.layout)
}

/// The name of the first key of `action`, on what the player is using. A touch control is called after what it does.
pub fn name(action: Action, context: &Context) -> String {
    let Context { hands, preferences, .. } = context;
    if hands.is_touch {
        action.setting_name().to_uppercase()
    } else {
        preferences.keys.first_key_name(action, hands.is_on_a_pad(), &hands.layout)
    }
}

/// The keys that step a tick on and back, where play is paused.
pub fn step_keys(context: &Context) -> [Key; 2] {
    ['.', ','].map(|mark| context.hands.layout.key_labelled(mark))
}

/// Their names, in brackets.
pub fn step_names(context: &Context) -> [String; 2] {
    step_keys(context).map(|key| format!("[{}]", context.hands.layout.key_name(key)))
}

/// Each of A and B that an ability of his reads, with the names of those that do.
pub fn abilities(state: &GameState) -> Vec<(Action, String)> {
    let readers = |action: Action| {
        let readers = state.abilities().filter(|(ability, _)| ability.moves.buttons.has(action.button()));
        let names: Vec<String> = readers.map(|(ability, _)| ability.name.replace('_', " ")).collect();
        (!names.is_empty()).then(|| (action, names.join(", ")))
    };
    [Action::A, Action::B].into_iter().filter_map(readers).collect()
}

/// For the pause menu: the keys of his that aren't in every game.
pub fn unusual_keys(state: &GameState, context: &Context) -> Vec<String> {
    let mut lines = Vec::new();
    if state.tuning().has_eight_way_dash {
        let [up, jump] = [Action::Up, Action::Jump].map(|action| name(action, context));
        lines.push(format!("[{up}] aims and climbs   [{jump}] jumps"));
    }
    for (action, abilities) in abilities(state) {
        let mut keys = [false, true]
            .map(|on_pad| context.preferences.keys.first_key_name(action, on_pad, &context.hands.layout))
            .to_vec();
        keys.dedup();
        if context.hands.is_touch {
            keys = vec![name(action, context)];
        }
        lines.push(format!("[{}] {abilities}", keys.join(" or ")));
    }
    lines
}

/// For a terminal that reports no releases. What isn't in every game has a line of its own.
pub fn sticky_lines(state: &GameState, context: &Context) -> String {
    let key = |action| name(action, context).to_lowercase();
    let [left, right, down, up, jump, dash, rewind] =
        [Action::Left, Action::Right, Action::Down, Action::Up, Action::Jump, Action::Dash, Action::Rewind].map(key);
    let (tuning, quit) = (state.tuning(), if context.is_bound(Key::Char('q')) { "ctrl-c" } else { "q" });
    let jump = if tuning.has_eight_way_dash { jump } else { format!("{up}/{jump}") };
    let usual = format!("{left}/{right}: run  {down}: stop  {jump}: jump  {rewind}: rewind on/off  {quit}: quit");
    let aim = (tuning.has_eight_way_dash && tuning.dash).then(|| format!("{up}/{down} then {dash}: aimed dash"));
    let spares = abilities(state).into_iter().map(|(action, abilities)| format!("{}: {abilities}", key(action)));
    let unusual = Vec::from_iter(aim.into_iter().chain(spares)).join("  ");
    if unusual.is_empty() { usual } else { format!("{unusual}\n{usual}") }
}

/// What signs and directors are to call each key.
pub fn key_names(context: &Context) -> KeyNames {
    KeyNames::new(|action| name(action, context))
}
