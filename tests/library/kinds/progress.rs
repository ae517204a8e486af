//! Goals, coins and checkpoints, and what a respawn resets.

use super::*;

#[test]
fn any_goal_wins_and_the_right_edge_wins_at_any_height() {
    assert_eq!(end("G.@.G\n#####", "30,L").status(), Status::Won);
    let edge = "+++\ngoal = 'right-edge'\n+++\n....\n....\n....\n@...\n####";
    let states = play(edge, "25,R,J");
    let won = states.iter().find(|state| state.status() == Status::Won).unwrap();
    assert_eq!(won.guy().body().max.x, 4 * TILE);
    assert!(feet_y(won) < 2.0);
}

#[test]
fn a_coin_counts_once_across_lives() {
    let states = play("@o.^\n####", "120,R");
    let last = states.last().unwrap();
    assert!(last.deaths() >= 2);
    assert_eq!(last.coins(), 1);
    assert_eq!(last.score(), 100);
    assert_eq!(all_cues(&states).iter().filter(|&&cue| cue == Cue::Coin).count(), 1);
}

#[test]
fn the_player_respawns_at_the_checkpoint_that_they_touched_last() {
    let grid = "^.C.@.C.\n########";
    assert_eq!(left_edge(end(grid, "20,R 50,L 40").guy()), 2.125);
}

#[test]
fn a_tall_checkpoint_cant_be_jumped_over_and_ends_at_a_roof() {
    let grid = ".........\n.........\n.........\n.........\n@...C....\n#########";
    let raised = |legend| mode_of("checkpoint", &end(&level_with_legend(legend, grid), "50,R,J")) == "raised";
    assert_eq!([raised(""), raised("C = { kind = 'checkpoint', height = 5 }")], [false, true]);
    assert_eq!(
        first_of_kind(
            "checkpoint",
            &end(&level_with_legend("C = { kind = 'checkpoint', height = 5 }", "@\n#\n.\nC\n#"), "0")
        )
        .size
        .y,
        2 * TILE
    );
}

#[test]
fn a_checkpoint_with_no_room_respawns_the_player_nearby_and_gets_a_note() {
    let wide = "+++\n[tuning]\nbody = [2, 1]\n+++\n^...@.C#\n########";
    let last = end(wide, "20,R 40,L 40");
    assert_eq!(last.deaths(), 1);
    assert_eq!(last.guy().body().max.x, 7 * TILE);
    assert!(last.level().notes().any(|note| note.contains("checkpoint at [6, 0]")));
}

#[test]
fn a_respawn_resets_walkers_but_not_keys_doors_checkpoints_or_coins() {
    let grid = "...........\n@K.|.C.%^.e\n###########";
    let states = play(&level_with_legend("K = 'key'\n'|' = 'door'\n'%' = 'coin'", grid), "50,R 40");
    let back =
        states.windows(2).find(|pair| pair[0].status() == Status::Dead && pair[1].status() == Status::Playing).unwrap();
    assert_eq!(
        ["key", "door", "checkpoint", "coin"].map(|kind| mode_of(kind, &back[1])),
        ["taken", "open", "raised", "taken"]
    );
    assert_eq!(first_of_kind("walker", &back[1]).position, first_of_kind("walker", &states[0]).position);
}

#[test]
fn a_sprites_frames_last_a_tenth_of_a_second_and_a_taken_coin_shows_none() {
    use boxhop::engine::{Image, Picture};
    let kinds = kinds::built_in();
    let mut spec = boxhop::format::parse_level("@.......o\n#########", &kinds).unwrap();
    let image = Image::from_picture(&Picture::default(), [3, 1].into(), 1.0).into();
    let sheet = boxhop::rules::SpriteSheet { image, frame: [1, 1].into(), frames: vec![0, 1, 2], modes: [].into() };
    spec.look.sprites.insert("coin".into(), sheet);
    let start = GameState::new(boxhop::rules::Level::build(spec, &kinds).unwrap());
    let frame_after = |ticks| {
        let state = (0..ticks).fold(start.clone(), |state, _| boxhop::step_with(&state, Buttons::RIGHT));
        let shapes = boxhop::view(&state, &boxhop::show::ViewState::new(&state), Viewport::WINDOW, 1.0).shapes;
        shapes.iter().find_map(|shape| if let Drawable::Sprite(sprite) = shape { Some(sprite.corner.x) } else { None })
    };
    assert_eq!(
        [0, 5, 6, 11, 12, 18, 90].map(frame_after),
        [Some(0), Some(0), Some(1), Some(1), Some(2), Some(0), None]
    );
}
