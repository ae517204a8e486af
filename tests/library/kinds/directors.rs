//! Directors' scripts, and signs.

use boxhop::show::ViewState;

use super::*;

/// Returns a long, flat level that ends in spikes, with a director in column 8 that runs `script`.
fn scripted(script: &str) -> String {
    level_with_legend(
        &format!("D = {{ kind = 'director', script = {script} }}"),
        &format!("@.......D{}^\n{}", ".".repeat(90), "#".repeat(100)),
    )
}

/// Returns all the text that is drawn for `state`.
fn said(state: &GameState) -> String {
    let picture = boxhop::view(state, &ViewState::new(state), Viewport::WINDOW, 1.0);
    picture
        .shapes
        .iter()
        .filter_map(|shape| if let Drawable::Text(text) = shape { Some(text.text.as_str()) } else { None })
        .collect()
}

#[test]
fn a_tutorial_waits_for_a_time_a_button_and_a_place() {
    let script = "['say One', 'wait 1', 'say Two', 'wait for jump', 'say Three', 'wait here', 'say Four']";
    let states = play(&scripted(script), "100 1,J 50 60,R 200");
    assert_eq!([30, 90, 140, 210, 410].map(|tick| said(&states[tick])), ["One", "Two", "Three", "Four", ""]);
}

#[test]
fn a_cutscene_overrides_the_players_buttons_until_it_ends() {
    let states =
        play(&scripted("['steer right', 'wait 1', 'steer jump', 'wait 0.1', 'steer', 'wait 1']"), "126,L 30,L");
    assert!(left_edge(states[60].guy()) > 10.0);
    assert!(all_cues(&states).contains(&Cue::Jump));
    assert_eq!(left_edge(states[100].guy()), left_edge(states[126].guy()));
    assert!(left_edge(states[156].guy()) < left_edge(states[126].guy()) - 4.0);
}

#[test]
fn a_script_can_move_the_camera_and_give_it_back() {
    let states = play(&scripted("['camera 60 0', 'wait 3', 'camera']"), "400");
    let mut stage = ViewState::new(&states[0]);
    let middles: Vec<f32> = (states.iter())
        .map(|state| {
            stage.update(state, &[]);
            stage.transform(state, Viewport::WINDOW, 1.0).visible_rect().centre().x / 16.0
        })
        .collect();
    assert!((middles[175] - 60.5).abs() < 0.1, "{} {}", middles[175], middles[400]);
    assert!(middles[400] < 15.0, "{} {}", middles[175], middles[400]);
}

#[test]
fn a_death_restarts_a_script_unless_it_has_finished() {
    let after_a_death = |script| said(&end(&scripted(script), "540,R 30"));
    assert_eq!(after_a_death("['say First', 'wait 1', 'say Second', 'wait 60']"), "First");
    assert_eq!(after_a_death("['say First', 'wait 1']"), "");
}

#[test]
fn a_restarted_script_catches_up_with_a_player_at_a_checkpoint() {
    let text = scripted("['say A', 'wait at 9', 'say B', 'wait at 20', 'say C', 'wait at 3', 'say D']")
        .replace(".....^", "C....^");
    let states = play(&text, "540,R 60");
    assert_eq!(states[600].deaths(), 1);
    assert!(states[200..].iter().all(|state| ["C", ""].contains(&said(state).as_str())));
    assert_eq!(said(&states[600]), "C");
}

#[test]
fn an_error_in_a_script_names_the_line() {
    for (script, cause) in [
        ("['say Hi', 'wiat 1']", "`wiat 1` as its line 2"),
        ("'steer north'", "left, right"),
        ("'camera 500 0'", "outside"),
    ] {
        let problem = boxhop::start(&scripted(script)).unwrap_err().to_string();
        assert!(problem.starts_with("level:3:"), "{problem}");
        assert!(problem.contains(cause), "{problem}");
    }
}

#[test]
fn a_sign_shows_its_text_while_the_player_is_near() {
    let sign = level_with_legend("S = { kind = 'sign', text = 'Hello' }", "@.......S\n#########");
    assert_eq!(said(&end(&sign, "5")), "");
    assert_eq!(said(&end(&sign, "60,R")), "Hello");
}
