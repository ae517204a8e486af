//! How kinds affect each other by mail, and when their updates run.

use super::*;

#[test]
fn a_wrapper_round_update_guy_changes_the_rules() {
    fn shielded(guy: Entity, scene: &mut Scene) -> Entity {
        scene.mail.hurt = false;
        update_guy(guy, scene)
    }
    let states = play_with(&kinds::built_in().with(kinds::guy(shielded)), "@..e..G\n#######", "60,R");
    assert_eq!(states[60].status(), Status::Won);
    assert_eq!(states[60].deaths(), 0);
}

#[test]
fn a_new_kind_can_hurt_a_walker_which_reads_it_in_the_next_tick() {
    let zapper = Kind::new("zapper", &[], |place| {
        let update = |zapper: Entity, scene: &mut Scene| {
            let walkers: Vec<_> = scene.of_kind("walker").map(|walker| walker.id).collect();
            for walker in walkers {
                scene.post(walker, Mail::HURT);
            }
            zapper
        };
        Ok(Part::new(place.standing([1.0, 1.0]), update, |_, _| {}))
    });
    let states = play_with(&kinds::built_in().with(zapper), &level_with_legend("Z = 'zapper'", "@.Z..e\n######"), "2");
    assert_eq!([1, 2].map(|tick| first_of_kind("walker", &states[tick]).mode == Mode::DEAD), [false, true]);
}

#[test]
fn of_two_bounces_the_stronger_counts_in_either_order() {
    let legend = "a = { kind = 'spring', height = 3 }\nb = { kind = 'spring', height = 7 }";
    let tops = ["ab", "ba"].map(|springs| {
        let text = level_with_legend(legend, &format!("{}@.\n..\n{springs}\n##", "..\n".repeat(9)));
        highest_feet_y(&play(&text.replace("[legend]", "[tuning]\nbody = [2, 1]\n[legend]"), "70"))
    });
    assert_eq!(tops[0], tops[1], "{tops:?}");
    assert!(tops[0] < 5.0, "{tops:?}");
}

#[test]
fn an_update_can_be_tested_by_itself() {
    let state = boxhop::start("@\n#").unwrap();
    let mut scene = Scene::new(&state, Buttons::NONE);
    scene.mail = Mail::HURT;
    assert_eq!(update_guy(*state.guy(), &mut scene).mode, Mode::DEAD);
}

#[test]
fn a_dozing_part_is_updated_only_near_the_player() {
    let counter = Kind::new("counter", &[], |place| {
        let count = |counter: Entity, _: &mut Scene| Entity { memo: [counter.memo[0] + 1, 0, 0], ..counter };
        Ok(Part::new(Entity::new(place.area()), count, |_, _| {}).dozes([Mode::IDLE; 2], place.area()))
    });
    let states = play_with(
        &kinds::built_in().with(counter),
        &level_with_legend("c = 'counter'", "@...c....\n#########"),
        "60,R",
    );
    let touches = states[..60].iter().filter(|state| state.guy_touches(first_of_kind("counter", state).body())).count();
    assert!(touches > 3, "{touches}");
    assert_eq!(first_of_kind("counter", &states[60]).memo[0], touches as i32, "{touches}");
}
