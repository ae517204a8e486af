//! Key bindings, keyboard layouts, the A and B buttons, and the help that names keys.

use boxhop::Buttons;
use boxhop::engine::KeyboardLayout;
use boxhop::format::saves::Action;
use boxhop::rules::{Ability, Kinds, Moves};
use boxhop::screens::ReplayViewer;

use super::*;

const SOUTH: Key = Key::Pad(PadButton::South);
/// The tuning for a dash that can be aimed in eight directions.
const AIMED: &str = "dash = true\ndash_directions = 8";

/// The keys in which a keyboard differs from a US one.
#[derive(Clone, Copy)]
struct Layout {
    /// Each key's position, as the character that a US keyboard has there.
    positions: &'static str,
    /// The label that this keyboard has on each of those keys.
    labels: &'static str,
}

const GERMAN: Layout = Layout { positions: "yz;-/", labels: "zyöß-" };
const FRENCH: Layout = Layout { positions: "qwaz;m,.1", labels: "azqwm,;:&" };
const COLEMAK: Layout = Layout { positions: "ersdfp", labels: "fprst;" };
const DVORAK: Layout = Layout { positions: "qwerasdozxb/,.", labels: "',.paoer;qxzwv" };
const RUSSIAN: Layout = Layout { positions: "wasdzxr,.", labels: "цфывячкбю" };

/// Parses a settings file that has the given lines under `[keys]`.
fn preferences(keys: &str) -> Result<Preferences, String> {
    toml::from_str(&format!("[keys]\n{keys}")).map_err(|error| error.message().into())
}

/// Starts playing in a wide, empty room, with the given lines under `[keys]` in the settings.
fn player(keys: &str) -> Player {
    in_level(&format!("{}..@\n{}", ".\n".repeat(8), "#".repeat(60)), keys)
}

/// Starts playing the level that has the given `text`, with the given lines under `[keys]` in the settings.
fn in_level(text: &str, keys: &str) -> Player {
    Player::starting_in(&start(text), preferences(keys).unwrap())
}

/// Returns the built-in kinds plus an ability called "glide", which uses the A button and does nothing.
fn with_glide() -> Kinds {
    boxhop::kinds::built_in().with_ability(Ability::new("glide", &[], |_| Ok(Moves::new().buttons(Buttons::A))))
}

/// Starts playing with the glide ability and the given `tuning`, `height` tiles above the floor of a wide room.
fn glider(tuning: &str, height: usize) -> Player {
    let above = ".\n".repeat(8);
    let below = ".\n".repeat(height);
    let text = format!("+++\n[tuning]\n{tuning}\n+++\n{above}{:.>30}\n{below}{}", "@", "#".repeat(60));
    Player::starting_in(&boxhop::start_with(&with_glide(), &text).unwrap(), Preferences::default())
}

impl<M: Model> Player<M> {
    /// Tells the game how the keys of this keyboard are labelled.
    fn use_layout(&mut self, layout: Layout) -> &mut Self {
        for (position, label) in layout.positions.chars().zip(layout.labels.chars()) {
            self.send(Input::LayoutKey { place: position, mark: label });
        }
        self
    }
}

impl Player {
    /// Goes from play to the screen of key bindings.
    fn open_controls(&mut self) -> &mut Self {
        self.tap(&[Escape]).click("Settings").click("Controls")
    }

    /// Holds the key at each of these `positions` for one tick, and returns the inputs of the run.
    fn inputs_from_keys(&mut self, positions: &str) -> String {
        for position in positions.chars() {
            self.hold(Char(position), 1);
        }
        self.inputs()
    }
}

#[test]
fn keys_can_be_rebound_and_no_binding_locks_the_menus() {
    let mut player = Player::in_first_level();
    player.tap(&[Escape]).click("Settings").click("Controls");
    player.click("Jump").sees("press a key").tap(&[Char('k')]);
    player.click("Dash").tap(&[Down]);
    // Esc and the mouse button cannot be bound.
    player.click("Rewind").tap(&[Escape]);
    player.click("Left").tap(&[Key::Mouse]).click("Right").tap(&[Key::Pad(PadButton::South)]).is_at("controls");
    let keys = player.saved_preferences().keys;
    let action = |key| keys.action(key, &KeyboardLayout::default());
    assert_eq!((action(Key::Mouse), action(Escape), action(Space)), (None, None, None));
    assert_eq!(action(Key::Pad(PadButton::Right)), Some(Action::Jump), "jump took the button that right gave up");
    player.tap(&[Escape, Escape, Down, Down]).sees("> Resume");
    player.tap(&[Key::Pad(PadButton::South)]).hold(Char('k'), 2).hold(Down, 1);
    assert_eq!(player.inputs(), "2J 1X ");
    assert_eq!(
        player.tap(&[Escape]).click("Settings").click("Controls").click("Reset all").saved_preferences(),
        Preferences::default()
    );
}

#[test]
fn touch_controls_are_never_rebound() {
    let jump = PadButton::South;
    let mut player = Player::in_first_level();
    player.tap(&[Escape]).click("Settings").click("Controls").tap(&[Key::Touch(jump), Key::Touch(jump)]);
    assert!(player.model().take_requests().is_empty());
    player.tap(&[Key::Pad(jump), Key::Pad(jump), Escape, Escape, Escape]);
    assert_eq!(player.hold(Key::Touch(jump), 2).hold(Key::Pad(jump), 1).inputs(), "2J 1L ");
}

#[test]
fn the_key_that_confirms_does_nothing_in_play_whatever_it_is_bound_to() {
    for action in Action::ALL.map(|action| format!("{action:?}").to_lowercase()) {
        for (key, name) in [(Space, "'space'"), (Enter, "'enter'"), (SOUTH, "{ pad = 'south' }")] {
            // The first case chooses Resume, and the second chooses Restart.
            for (moves, inputs) in [(&[][..], "8 "), (&[Down], "3 ")] {
                let mut player = player(&format!("{action} = [{name}]"));
                player.wait(5).tap(&[Escape]).tap(moves).hold(key, 3).is_at("playing");
                assert_eq!((player.inputs().as_str(), player.replay().assisted), (inputs, false), "{action} {name}");
                assert_ne!(player.hold(key, 1).inputs(), inputs, "its next press counts");
            }
        }
    }
}

#[test]
fn a_key_that_moved_a_menus_cursor_or_stepped_a_tick_does_nothing_in_play() {
    let mut player = player("dash = ['.']");
    player.tap(&[Escape, Down]).send(Input::Press(Up)).tap(&[Enter]).wait(2).tap(&[Escape, Char('.')]);
    assert_eq!(player.inputs(), "3 ");
}

#[test]
fn the_default_keys_of_a_and_b_give_way_to_the_players_own_bindings() {
    let [east, north] = [PadButton::East, PadButton::North].map(Key::Pad);
    let tried = |keys| player(keys).hold(Char('c'), 2).hold(Char('v'), 2).hold(east, 2).hold(north, 2).inputs();
    assert_eq!(tried(""), "2A 2B 2A 2B ");
    assert_eq!(tried("dash = ['c']\njump = [{ pad = 'north' }]"), "2X 2B 2A 2J ");
    assert_eq!(tried("b = ['c']"), "2B 2 2A 2 ");
    assert_eq!(player("").use_layout(Layout { positions: "icv.", labels: "cjkv" }).inputs_from_keys("i."), "1A 1B ");

    let mut player = player("");
    player.open_controls().click("Jump").tap(&[Char('c'), Escape, Escape]).click("Resume");
    assert_eq!(player.hold(Char('c'), 1).hold(Space, 1).inputs(), "1J 1 ");
}

#[test]
fn a_and_b_are_shown_only_where_an_ability_reads_them() {
    let mut player = glider("", 0);
    player.send(Input::ReportsKeyReleases(false)).sees("c: glide left/right: run");
    player.tap(&[Escape]).sees("[C or East] glide").click("Settings").click("Controls").sees("Ability A C East");
    assert!(!player.text().contains("Ability B"));
    player.click("Ability A").tap(&[Char('g'), Escape, Escape]).sees("[G or East] glide");

    let mut player = glider("glide = false", 0);
    assert!(!player.send(Input::ReportsKeyReleases(false)).tap(&[Escape]).text().contains("glide"));
    assert!(!player.click("Settings").click("Controls").text().contains("Ability"));

    for (kinds, is_listed) in [(boxhop::kinds::built_in(), false), (with_glide(), true)] {
        let mut player = Player::at_title_of(Campaign::built_in(&kinds).unwrap());
        player.click("Settings").click("Controls");
        assert_eq!(player.text().contains("Ability A C East Ability B V North"), is_listed);
    }
}

#[test]
fn without_key_releases_an_ability_is_held_until_the_player_lands_or_presses_down() {
    let c = Char('c');
    let no_releases = Input::ReportsKeyReleases(false);
    assert_eq!(glider("", 0).send(no_releases).tap(&[c]).wait(10).inputs(), "6A 4 ");
    let landed = glider("", 4).send(no_releases).tap(&[c]).wait(100).inputs();
    assert!(landed.split_once("A ").is_some_and(|(held, _)| (15..60).contains(&held.parse().unwrap())), "{landed}");

    let mut player = glider("", 60);
    player.send(no_releases).tap(&[Right, c]).wait(20).tap(&[c]).wait(20).tap(&[Down]).wait(5).tap(&[Down]).wait(5);
    assert_eq!(player.inputs(), "20R,A 1R 19R,A 5A 5D ");

    let mut player = glider("", 0);
    player.send(no_releases);
    for _ in 0..10 {
        player.tap(&[c]).wait(2);
    }
    assert_eq!(player.wait(10).inputs(), "24A 6 ", "a repeating key is one long press");
}

#[test]
fn with_an_eight_way_dash_up_never_jumps_and_the_help_says_so() {
    assert_eq!(glider(AIMED, 0).hold(Up, 2).inputs(), "2U ");
    glider(AIMED, 0).tap(&[Escape]).sees("[Up] aims and climbs [Space] jumps");
    glider(AIMED, 0).open_controls().sees("Up/aim");
    let mut player = glider(AIMED, 0);
    player.send(Input::ReportsKeyReleases(false)).sees("up/down then x: aimed dash").sees("stop space: jump");
    assert_eq!(player.tap(&[Up]).wait(2).inputs(), "2 ");
}

#[test]
fn without_key_releases_a_dash_can_be_aimed_in_all_eight_directions() {
    // Presses each key with a pause after it, dashes, and returns the direction of the dash.
    let dashed = |keys: &[Key], pause| {
        let mut player = glider(AIMED, 60);
        player.send(Input::ReportsKeyReleases(false));
        for &key in keys {
            player.tap(&[key]).wait(pause);
        }
        let end = player.tap(&[Char('x')]).wait(3).replayed_state();
        assert_eq!(end.guy().mode.to_string(), "dash");
        end.guy().velocity.signum().to_array()
    };
    for (across, x) in [(Left, -1), (Right, 1)] {
        assert_eq!(dashed(&[across], 8), [x, 0]);
        assert_eq!(dashed(&[across, Up], 8), [x, -1]);
        assert_eq!(dashed(&[across, Down, across], 8), [x, 1]);
        assert_eq!(dashed(&[across, Down, Up], 8), [0, -1]);
        assert_eq!(dashed(&[across, Down], 8), [0, 1]);
        assert_eq!(dashed(&[across, Up], 31), [x, 0], "the aim has lapsed");
    }
}

#[test]
fn a_jump_held_through_a_pause_stays_held_and_one_released_in_the_pause_does_not() {
    for key in [Space, Up, Char('z'), SOUTH] {
        let mut player = player("");
        player.send(Input::Press(key)).wait(3).tap(&[Escape, Enter]).wait(3);
        player.tap(&[Escape]).send(Input::Release(key)).tap(&[Enter]).wait(2);
        assert_eq!(player.inputs(), "6J 2 ", "{key:?}");
    }
    let mut player = player("");
    player.send(Input::ReportsKeyReleases(false)).tap(&[Right, Space]).wait(3).tap(&[Escape, Enter]).wait(3);
    assert_eq!(player.inputs(), "3R,J 3J ");
}

#[test]
fn holding_up_through_a_pause_at_the_top_of_a_ladder_does_not_jump() {
    let mut player = in_level("+++\nstart = [0, 3]\n+++\n.\n.\nH\nH\n#", "");
    assert_eq!(player.send(Input::Press(Up)).wait(40).tap(&[Escape, Enter]).wait(5).inputs(), "45U ");
}

#[test]
fn a_new_run_begins_with_only_the_directions_that_are_held() {
    let mut player = player("");
    for key in [Right, Char('z'), Char('x'), Char('r')] {
        player.send(Input::Press(key));
    }
    assert_eq!(player.tap(&[Escape]).click("Restart").wait(2).inputs(), "2R ");
}

#[test]
fn any_key_can_be_bound_and_is_then_named_saved_and_withheld_from_the_window() {
    for (key, name) in [
        (Key::Keypad('0'), "Keypad 0"),
        (Key::Alt, "Alt"),
        (Key::PageDown, "PageDown"),
        (Key::Function(3), "F3"),
        (Key::Function(11), "F11"),
        (Key::Other(135), "Key 135"),
        (Enter, "Enter"),
        (Char('ф'), "Ф"),
    ] {
        let mut player = player("");
        assert!(!player.model().claims_key(key) && player.open_controls().click("Jump").model().claims_key(key));
        let saved = player.tap(&[key]).sees(&format!("Jump {name} South")).saved_preferences();
        assert_eq!(toml::from_str(&toml::to_string(&saved).unwrap()), Ok(saved));
        assert_eq!(player.tap(&[Escape, Escape]).click("Resume").hold(key, 2).inputs(), "2J ");
        assert!(player.model().claims_key(key));
    }
}

#[test]
fn wasd_are_matched_by_position_and_other_letters_by_label_if_that_key_is_free() {
    // Each case has the positions of the keys for jump, dash and rewind, and then the names shown for left and those
    // three.
    for (layout, [jump, dash, rewind], names) in [
        (GERMAN, ['y', 'x', 'r'], ["A", "Z", "X", "R"]),
        (FRENCH, ['z', 'x', 'r'], ["Q", "W", "X", "R"]),
        (COLEMAK, ['z', 'x', 'r'], ["A", "Z", "X", "P"]),
        (DVORAK, ['/', 'b', 'o'], ["A", "Z", "X", "R"]),
        (RUSSIAN, ['z', 'x', 'r'], ["A", "Z", "X", "R"]),
    ] {
        let mut player = player("");
        assert_eq!(
            player.use_layout(layout).inputs_from_keys(&format!("wasd{jump}{dash}{dash}{rewind}")),
            "1J 1L 1D 1R 1J 1X "
        );
        player.open_controls();
        for (row, name) in ["Left Left,", "Jump Space,", "Dash", "Rewind"].into_iter().zip(names) {
            player.sees(&format!("{row} {name}"));
        }
    }
    assert_eq!(player("").use_layout(GERMAN).inputs_from_keys("z"), "1 ");
}

#[test]
fn a_saved_binding_stays_on_its_physical_key_and_a_default_one_gives_way() {
    let keys = "dash = [{ char = 'y' }]\nleft = [{ char = 'Ö' }]";
    assert_eq!(player(keys).use_layout(GERMAN).inputs_from_keys("yz;"), "1X 1J 1L ");
    player(keys).use_layout(GERMAN).open_controls().sees("Left Ö").sees("Jump Space, Y").sees("Dash Z");
    // In a terminal, a saved binding means the character that the key types.
    assert_eq!(player(keys).send(Input::KeysArriveAsText).use_layout(GERMAN).inputs_from_keys("yz;"), "1J 1X 1L ");
}

#[test]
fn a_key_is_released_even_if_the_layout_changed_while_it_was_down() {
    let mut player = player("");
    player.send(Input::Press(Char('z'))).wait(1).use_layout(GERMAN).send(Input::Release(Char('z'))).wait(1);
    assert_eq!(player.inputs(), "1J 1 ");
}

#[test]
fn help_names_keys_as_they_are_labelled_and_bound() {
    let keys = "rewind = ['y']\njump = ['q']\nleft = ['j']\nright = ['l']";
    player(keys)
        .send(Input::ReportsKeyReleases(false))
        .sees("j/l: run down: stop up/q: jump y: rewind on/off ctrl-c: quit");
    player("").use_layout(FRENCH).tap(&[Escape]).sees("[:] [,] step").tap(&[Char('.'), Char('m')]).sees("[:] next");
    let sign = "+++\nlegend.1 = { kind = 'sign', text = 'Then hold {rewind} to rewind.' }\n+++\n@1\n##";
    in_level(sign, keys).sees("hold Y to").use_layout(GERMAN).sees("hold Z to");
    in_level(sign, "").sees("hold R to").tap(&[Key::Pad(PadButton::Up)]).sees("hold LeftShoulder to");
    let viewer = ReplayViewer::new(preferences(keys).unwrap(), start(LEVEL), Default::default(), Vec::new());
    Player { model: Some(viewer) }.use_layout(GERMAN).sees("Z: rewind");
}

#[test]
fn a_key_in_the_settings_file_works_in_either_case_and_a_misspelt_one_is_reported() {
    for typed in ["{ char = 'K' }", "'k'", "'K', 'Page-Down', { pad = 'North' }"] {
        assert_eq!(player(&format!("dash = [{typed}]")).inputs_from_keys("k"), "1X ");
    }
    for (typed, words) in [
        ("'spcae'", "unknown key `spcae`: did you mean `space`?"),
        ("{ pad = 'nroth' }", "unknown pad button `nroth`: did you mean `north`?"),
        ("{ char = 'kk' }", "write a key as"),
        ("{ keypad = 'x' }", "write a key as"),
        ("{ function = 0 }", "write a key as"),
        ("'char'", "write a key as"),
        ("7", "write a key as"),
        ("'escape'", "can't be bound"),
    ] {
        let error = preferences(&format!("jump = [{typed}]")).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}
