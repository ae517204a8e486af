//! The built-in kinds keep the laws, and `check_laws` catches a kind that breaks any one of them.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};

use boxhop::check::{Law, check_laws};
use boxhop::format::{Files, LevelName, built_in_levels};
use boxhop::glam::IVec2;
use boxhop::rules::{Aid, Horizon, Kind, Mail, Mode, Part, Placement, Range, Solidity, TILE};
use boxhop::{Entity, Scene, kinds, start_with};

const EVERY_KIND: &str = r#"+++
[tuning]
wall_jump = true
dash = true
[legend]
P = { kind = "platform", to = [7, -2], period = 2, wait = 0.2 }
Q = { kind = "platform", path = [[0, -4], [-3, -4]], period = 3, oneway = true }
S = "spring"
c = { kind = "crumble", back = 0.5 }
k = "key"
D = { kind = "door", size = [1, 2] }
T = { kind = "sentry", aim = 0.3 }
W = { kind = "swarm", speed = 2, range = 3 }
f = { kind = "flock", to = [4, 0] }
g = "flock"
i = "sign"
d = { kind = "director", script = ["wait here", "steer right jump", "wait 0.5", "release"] }
p = { kind = "power", air_jumps = 1, jump_height = 4 }
r = { kind = "refill", back = 0.5 }
_ = { kind = "switch", held = true, tag = "b" }
B = { kind = "door", tag = "b" }
"$" = { kind = "door", coins = 1 }
X = "crate"
O = { kind = "portal", to = [5, -2] }
w = { kind = "saw", to = [2, 0], period = 1 }
Y = { kind = "spring", direction = "right" }
L = { kind = "platform", to = [3, 0], tag = "b", period = 1 }
I = "ice"
">" = "conveyor"
"~" = "water"
t = { kind = "director", script = ["say Hello", "wait 1", "wait for jump"] }
+++
.................T..................W...
..............................e.........
....g.....===.......f........ccc....H...
..e...........o.........D...........H.G.
.....P........e...k.............Q...H###
@.t.i..S..C...e.d..o...^...e........H###
###################.####################
.......r.......w.......L................
Y..p..X.._..B..O..$......X...~~~~.......
######III###########>>>>>>###~~~~#######
########################################
"#;

#[test]
fn every_built_in_kind_keeps_the_laws() {
    let kinds = kinds::built_in();
    let start = start_with(&kinds, EVERY_KIND).unwrap();
    let spec = start.level().spec();
    // The ready kinds are tried with the other tables, in `tables::words`.
    for kind in kinds.placeable().filter(|kind| !kind.is_table()) {
        assert!(
            spec.things.iter().chain(&spec.materials).any(|thing| thing.kind == kind.name()),
            "the level lacks a {}",
            kind.name()
        );
    }
    check_laws(start.level(), &kinds).unwrap_or_else(|violation| panic!("{violation}"));
}

#[test]
fn every_built_in_level_keeps_the_laws() {
    let kinds = kinds::built_in();
    for (name, _) in built_in_levels() {
        let level = LevelName::built_in(name).load(&kinds, &mut Files::default()).unwrap();
        check_laws(&level, &kinds).unwrap_or_else(|violation| panic!("{name}: {violation}"));
    }
}

/// Returns a part that fills its placement, is updated by `update`, draws nothing and declares nothing.
fn invisible_part(place: &Placement, update: impl Fn(Entity, &mut Scene) -> Entity + Send + Sync + 'static) -> Part {
    Part::new(Entity::new(place.area()), update, |_, _| {})
}

/// Puts two entities of a kind whose parts `make` builds in a small level, and asserts that `check_laws` blames that kind
/// for breaking `law`.
#[track_caller]
fn assert_kind_breaks(law: Law, make: fn(&Placement) -> Part) {
    let kinds = kinds::built_in().with(Kind::new("rogue", &[], move |place| Ok(make(place))));
    let level = format!("+++\n[legend]\nR = \"rogue\"\n+++\n{}.R..@..R....\n############", ".\n".repeat(12));
    let violation = check_laws(start_with(&kinds, &level).unwrap().level(), &kinds).unwrap_err();
    assert_eq!((violation.law, violation.kind), (law, Some("rogue")), "{violation}");
    assert!(violation.to_string().contains(&format!("{law:?} at tick {}", violation.tape.ticks())));
}

#[test]
fn check_laws_catches_a_counter_in_a_closure() {
    assert_kind_breaks(Law::Repeatable, |place| {
        let calls = AtomicI32::new(0);
        invisible_part(place, move |entity, _| Entity { memo: [calls.fetch_add(1, Relaxed), 0, 0], ..entity })
    });
}

#[test]
fn check_laws_catches_a_flag_in_a_closure() {
    assert_kind_breaks(Law::Rewindable, |place| {
        let latch = AtomicBool::new(false);
        invisible_part(place, move |entity, scene| {
            latch.fetch_or(scene.age(entity.since) > 50, Relaxed);
            Entity { grounded: latch.load(Relaxed), ..entity }
        })
    });
}

#[test]
fn check_laws_catches_a_kind_that_depends_on_which_tagged_entity_comes_first() {
    assert_kind_breaks(Law::Orderless, |place| {
        let update = |entity: Entity, scene: &mut Scene| Entity {
            velocity: scene.tagged("rogues").next().map_or(IVec2::ZERO, |first| first.position),
            ..entity
        };
        invisible_part(place, update).tag("rogues")
    });
}

#[test]
fn check_laws_catches_a_horizon_that_is_too_short() {
    assert_kind_breaks(Law::Horizons, |place| {
        let update = |entity: Entity, scene: &mut Scene| Entity { grounded: scene.age(entity.since) > 100, ..entity };
        invisible_part(place, update).mode_horizon(|_| Horizon::Until(90))
    });
}

#[test]
fn check_laws_catches_a_bystander_whose_state_affects_the_player() {
    assert_kind_breaks(Law::Horizons, |place| {
        let mine = |entity: Entity, scene: &mut Scene| {
            if entity.mode == Mode::TAKEN && scene.age(entity.since) == 40 {
                scene.post_to_guy(Mail::HURT);
            }
            if scene.guy_touches(entity.body()) { entity.keep(Mode::TAKEN, scene.now()) } else { entity }
        };
        invisible_part(place, mine).bystander()
    });
}

#[test]
fn check_laws_catches_a_kind_that_leaves_its_range() {
    fn rise(entity: Entity, _: &mut Scene) -> Entity {
        Entity { position: entity.position - IVec2::Y * 64, ..entity }
    }
    assert_kind_breaks(Law::Range, |place| {
        invisible_part(place, rise).solid(Solidity::Solid, place.area().grown(IVec2::splat(TILE)))
    });
    assert_kind_breaks(Law::Range, |place| invisible_part(place, rise).range(Range::Walks));
}

#[test]
fn check_laws_catches_a_touch_that_does_more_than_is_declared() {
    /// Returns a part that sends `mail` to the player whenever they touch it.
    fn poster(place: &Placement, mail: Mail) -> Part {
        let update = move |entity: Entity, scene: &mut Scene| {
            if scene.guy_touches(entity.body()) {
                scene.post_to_guy(mail);
            }
            entity
        };
        invisible_part(place, update).asleep()
    }
    assert_kind_breaks(Law::Aid, |place| {
        poster(place, Mail::bounce(place.tuning.launch_speed(9 * TILE), place.area().min.y)).aid(Aid::Lift(2 * TILE))
    });
    assert_kind_breaks(Law::Aid, |place| poster(place, Mail::WIN).aid(Aid::Nothing));
    assert_kind_breaks(Law::Aid, |place| poster(place, Mail::respawn(place.area().feet())).aid(Aid::Nothing));
    assert_kind_breaks(Law::Aid, |place| poster(place, Mail::respawn(place.area().min)).aid(Aid::Checkpoint));
    assert_kind_breaks(Law::Aid, |place| poster(place, Mail::HURT).harmless());
}

#[test]
fn check_laws_catches_mail_that_reaches_further_than_is_declared() {
    assert_kind_breaks(Law::Aid, |place| {
        let hurt_from_afar = |entity: Entity, scene: &mut Scene| {
            scene.post_to_guy(Mail::HURT);
            entity
        };
        invisible_part(place, hurt_from_afar).hurts_by_touch()
    });
    assert_kind_breaks(Law::Aid, |place| {
        let mail_itself = |entity: Entity, scene: &mut Scene| {
            scene.post(entity.id, Mail::HURT);
            entity
        };
        invisible_part(place, mail_itself).meets_only_the_guy()
    });
    assert_kind_breaks(Law::Aid, |place| {
        let speed = place.tuning.launch_speed(2 * TILE);
        let from_afar = move |entity: Entity, scene: &mut Scene| {
            scene.post_to_guy(Mail::bounce(speed, scene.guy().body().max.y));
            entity
        };
        invisible_part(place, from_afar).range(Range::Within(place.area())).aid(Aid::Lift(2 * TILE))
    });
}

#[test]
fn check_laws_catches_a_solid_that_gives_way_before_its_declared_condition() {
    assert_kind_breaks(Law::Aid, |place| {
        let open = |entity: Entity, _: &mut Scene| Entity { solidity: Solidity::None, ..entity };
        invisible_part(place, open).solid(Solidity::Solid, place.area()).aid(Aid::Footing).opened_by("nothing")
    });
    assert_kind_breaks(Law::Aid, |place| {
        let give_way = |entity: Entity, _: &mut Scene| Entity { solidity: Solidity::None, ..entity };
        invisible_part(place, give_way).solid(Solidity::Solid, place.area()).aid(Aid::Footing).waits_for_feet()
    });
}

#[test]
fn a_gate_that_shuts_when_its_plate_is_left_keeps_the_laws() {
    let plate = Kind::new("plate", &[], |place| {
        let update = |entity: Entity, scene: &mut Scene| {
            entity.keep(if scene.guy_touches(entity.body()) { Mode::TAKEN } else { Mode::IDLE }, scene.now())
        };
        Ok(invisible_part(place, update).range(Range::Within(place.area())).aid(Aid::Nothing).tag("plate"))
    });
    let gate = Kind::new("gate", &["linger"], |place| {
        let linger = place.time("linger", 0.0, 0.0..=9.0)?;
        let update = move |mut entity: Entity, scene: &mut Scene| {
            if scene.tagged("plate").any(|plate| plate.mode == Mode::TAKEN) {
                entity.stamps[0] = scene.now();
            }
            Entity {
                solidity: if scene.age(entity.stamps[0]) <= linger { Solidity::None } else { Solidity::Solid },
                ..entity
            }
        };
        Ok(invisible_part(place, update).solid(Solidity::Solid, place.area()).aid(Aid::Footing).opened_by("plate"))
    });
    let kinds = kinds::built_in().with(plate).with(gate);
    for (linger, grid) in [(0, "@._|..G\n#######"), (1, "@._..|..G\n#########"), (0, "...|..\n@._|.G\n####.#")] {
        let text = format!("+++\n[legend]\n_ = 'plate'\n'|' = {{ kind = 'gate', linger = {linger} }}\n+++\n{grid}");
        check_laws(start_with(&kinds, &text).unwrap().level(), &kinds)
            .unwrap_or_else(|violation| panic!("{violation}"));
    }
}

#[test]
fn a_walker_that_turns_at_a_ledge_keeps_the_laws_in_a_level_with_a_distant_slope() {
    let start = boxhop::start("...e..............\n..###.......@..../\n##################").unwrap();
    check_laws(start.level(), &kinds::built_in()).unwrap();
}
