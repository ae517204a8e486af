//! What a user's kind declares decides what can be proved in a level that holds it.

use boxhop::check::{Options, Verdict, check};
use boxhop::glam::{IVec2, ivec2};
use boxhop::rules::{Aid, Area, Kind, Mail, Mode, Part, Placement, Solidity, TILE};
use boxhop::{Entity, Scene, kinds, start_with, update_guy};

use super::{assert_beatable, assert_unbeatable};

type MakePart = fn(&Placement) -> Part;

/// Returns the verdict on `grid`, with one new kind for each of `user_kinds`. Each kind's name is also its glyph.
fn verdict(user_kinds: &[(&'static str, MakePart)], grid: &str) -> Verdict {
    let mut kinds = kinds::built_in();
    let mut legend = String::from("D = 'door'\n");
    for &(name, make) in user_kinds {
        kinds = kinds.with(Kind::new(name, &[], move |place| Ok(make(place))));
        legend += &format!("{name} = '{name}'\n");
    }
    let start = start_with(&kinds, &format!("+++\n[legend]\n{legend}+++\n{}", grid.replace(' ', "\n"))).unwrap();
    check(&start, &Options::states(5_000)).unwrap().verdict
}

/// Makes a part that does nothing and declares nothing.
fn idle(place: &Placement) -> Part {
    Part::new(Entity::new(place.area()), |entity, _| entity, |_, _| {})
}

#[test]
fn nothing_is_proved_unless_every_part_declares_an_aid() {
    let is_proved = |make| verdict(&[("x", make)], "@.x#G #####") == Verdict::Unbeatable;
    assert!(!is_proved(|place| idle(place).solid(Solidity::Solid, place.area())));
    assert!(!is_proved(|place| idle(place).bystander()));
    assert!(is_proved(|place| idle(place).aid(Aid::Footing).solid(Solidity::Solid, place.area())));
}

#[test]
fn nothing_is_proved_if_a_part_does_more_than_its_aid_at_a_touch() {
    let bed = |place: &Placement| {
        let update = |entity: Entity, scene: &mut Scene| {
            scene.post_to_guy(Mail::respawn(entity.body().feet() + IVec2::X * 2 * TILE));
            entity
        };
        Part::new(Entity::new(place.area()), update, |_, _| {}).asleep().aid(Aid::Nothing)
    };
    assert!(matches!(verdict(&[("x", bed)], "^@x#.G ######"), Verdict::Unknown(_)));
}

#[test]
fn a_sleeping_switch_out_of_reach_may_be_woken_by_mail_if_anything_can_post_it() {
    let switch = |place: &Placement| {
        let update = |entity: Entity, scene: &mut Scene| entity.keep(Mode::TAKEN, scene.now());
        Part::new(Entity::new(place.area()), update, |_, _| {}).asleep().aid(Aid::Nothing).tag("")
    };
    let gun = |place: &Placement| {
        let update = |entity: Entity, scene: &mut Scene| {
            let switches: Vec<_> = scene.tagged("").map(|switch| switch.id).collect();
            for switch in switches {
                scene.post(switch, Mail::HURT);
            }
            entity
        };
        Part::new(Entity::new(place.area()), update, |_, _| {}).asleep().aid(Aid::Nothing)
    };
    assert!(matches!(verdict(&[("s", switch), ("g", gun)], "s#@g.D.G ########"), Verdict::Beatable(_)));
    assert_eq!(verdict(&[("s", switch)], "s#@..D.G ########"), Verdict::Unbeatable);
}

#[test]
fn a_kind_that_declares_nothing_is_searched_and_never_proved() {
    let fan = |aid: Aid| {
        Kind::new("fan", &[], move |place| {
            let draught = Area { min: place.area().min - IVec2::Y * 9 * TILE, ..place.area() };
            let update = move |fan: Entity, scene: &mut Scene| {
                if scene.guy_touches(draught) {
                    scene.post_to_guy(Mail::bounce(TILE / 4, scene.guy().body().max.y));
                }
                fan
            };
            Ok(Part::new(Entity::new(place.area()), update, |_, _| {}).aid(aid))
        })
    };
    let text = format!("+++\n[legend]\nF = \"fan\"\n+++\n.......G\n{}@..F.###\n########", ".....###\n".repeat(8));
    let start = start_with(&kinds::built_in().with(fan(Aid::Unknown)), &text).unwrap();
    assert_beatable(&start);
    assert!(check(&start, &Options::states(0)).unwrap().reason.contains("the fan may help the player anywhere"));
}

#[test]
fn a_player_with_custom_rules_is_never_proved_stuck() {
    let ghost =
        |guy: Entity, scene: &mut Scene| update_guy(Entity { position: guy.position + IVec2::X * 600, ..guy }, scene);
    let start = start_with(&kinds::built_in().with(kinds::guy(ghost)), "@..#..G\n#######").unwrap();
    assert_beatable(&start);
}

#[test]
fn a_goal_that_is_walled_off_stays_proved_beside_a_thing_that_can_bounce_the_player_anywhere() {
    let drifter = Kind::new("drifter", &[], |place| {
        Ok(Part::new(Entity::new(place.area()), |entity, _| entity, |_, _| {}).aid(Aid::Lift(3 * TILE)))
    });
    let start =
        start_with(&kinds::built_in().with(drifter), "+++\nlegend.d = 'drifter'\n+++\n@.d.#.G\n#######").unwrap();
    assert_unbeatable(&start, "walled off", ivec2(6, 0));
}
