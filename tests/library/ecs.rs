//! Properties of the entity store, tested on worlds that are built by random sequences of operations.

use std::collections::BTreeMap;

use boxhop::engine::ecs::{Component, Entity, World};
use boxhop::engine::{Color, Picture, Rect};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Count(i64);
#[derive(Clone, Debug, PartialEq)]
struct Name(String);
impl Component for Count {}
impl Component for Name {}

/// The simplest possible store, to compare the real one with.
type ReferenceStore = BTreeMap<Entity, (Option<Count>, Option<Name>)>;

/// Copies all the entities and components of `world` into a reference store.
fn contents(world: &World) -> ReferenceStore {
    world.iter().map(|(entity, count, name)| (entity, (count, name))).collect()
}

/// One random operation on a store.
#[derive(Clone, Copy, Debug)]
struct Operation {
    /// From 0 to 4, this is: despawn, set, remove, despawn by a condition, or map. Anything higher spawns an entity.
    action: u8,
    /// Chooses the entity to act on, and the values of its components.
    number: i64,
}

/// A world, and a reference store that is given the same operations.
#[derive(Default)]
struct StorePair {
    world: World,
    reference: ReferenceStore,
    /// Every entity that has been spawned, including those that have since been despawned.
    handles: Vec<Entity>,
}

impl StorePair {
    /// Pairs `world` with a reference store that has the same contents.
    fn from_world(world: World) -> Self {
        let reference = contents(&world);
        Self { world, handles: reference.keys().copied().collect(), reference }
    }

    /// Applies `operation` to both stores, and asserts that they return the same result.
    fn apply(&mut self, Operation { action, number }: Operation) {
        let Self { world, reference, handles } = self;
        let count = Count(number);
        let name = Name(number.to_string());
        let target = handles.get(number as usize % handles.len().max(1)).copied();
        match (action, target) {
            (0, Some(entity)) => assert_eq!(world.despawn(entity), reference.remove(&entity).is_some()),
            (1, Some(entity)) => {
                assert_eq!(world.set(entity, count), reference.contains_key(&entity));
                if let Some((stored_count, _)) = reference.get_mut(&entity) {
                    *stored_count = Some(count);
                }
            }
            (2, Some(entity)) => {
                let expected = reference.get_mut(&entity).and_then(|(_, stored_name)| stored_name.take());
                assert_eq!(world.remove(entity), expected);
            }
            (3, _) => {
                let is_doomed = |Count(count)| count % 5 == number % 5;
                world.despawn_if(is_doomed);
                reference.retain(|_, (count, _)| !count.is_some_and(is_doomed));
            }
            (4, _) => {
                world.cmap(|Count(count)| (Count(count + 1), name.clone()));
                for components in reference.values_mut() {
                    if let (Some(Count(count)), _) = *components {
                        *components = (Some(Count(count + 1)), Some(name.clone()));
                    }
                }
            }
            _ => {
                let (entity, components) = match action % 3 {
                    0 => (world.spawn(count), (Some(count), None)),
                    1 => (world.spawn(name.clone()), (None, Some(name))),
                    _ => (world.spawn((name.clone(), count)), (Some(count), Some(name))),
                };
                assert!(!handles.contains(&entity), "a handle is never given out twice");
                handles.push(entity);
                reference.insert(entity, components);
            }
        }
    }
}

/// Generates sequences of up to 60 random operations.
fn histories() -> impl Strategy<Value = Vec<Operation>> {
    let operation = (0..11_u8, 0..100_i64).prop_map(|(action, number)| Operation { action, number });
    prop::collection::vec(operation, 0..60)
}

/// Returns `world` after the operations in `history`.
fn after(world: World, history: &[Operation]) -> World {
    let mut stores = StorePair::from_world(world);
    for &operation in history {
        stores.apply(operation);
    }
    stores.world
}

/// Generates worlds by applying random operations to an empty one.
fn worlds() -> impl Strategy<Value = World> {
    histories().prop_map(|history| after(World::default(), &history))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_world_always_holds_the_same_entities_as_a_plain_map_given_the_same_operations(history in histories()) {
        let mut stores = StorePair::default();
        for operation in history {
            stores.apply(operation);
            let StorePair { world, reference, handles } = &stores;
            prop_assert_eq!(&contents(world), reference);
            prop_assert_eq!(world.len(), reference.len());
            for &entity in handles {
                prop_assert_eq!(world.get(entity), reference.get(&entity).cloned());
            }
        }
    }

    #[test]
    fn a_cloned_world_is_unaffected_by_the_original_and_responds_to_operations_in_the_same_way(
        world in worlds(),
        future in histories(),
    ) {
        let in_order = |world: World| world.iter().collect::<Vec<(Entity, Option<Count>, Option<Name>)>>();
        let clone = world.clone();
        let past = contents(&world);
        let original_outcome = in_order(after(world, &future));
        prop_assert_eq!(contents(&clone), past);
        prop_assert_eq!(in_order(after(clone, &future)), original_outcome);
    }

    #[test]
    fn cmap_with_the_identity_function_changes_nothing(mut world in worlds()) {
        let before = contents(&world);
        world.cmap(|both: (Count, Name)| both);
        prop_assert_eq!(contents(&world), before);
    }

    #[test]
    fn two_cmaps_equal_one_cmap_of_the_composed_function(mut twice in worlds()) {
        let first = |Count(count)| Count(count * 3);
        let second = |Count(count)| Count(count - 7);
        let mut once = twice.clone();
        twice.cmap(first);
        twice.cmap(second);
        once.cmap(|count| second(first(count)));
        prop_assert_eq!(contents(&once), contents(&twice));
    }

    #[test]
    fn cmap_in_place_gives_the_same_result_as_cmap_with(mut in_place in worlds()) {
        let update_count = |(name, Count(count), _): (Option<Name>, _, Entity)| Count(count + i64::from(name.is_some()));
        let update_or_add_count = |(Name(name), count): (_, Option<Count>)| Count(count.map_or(name.len() as i64, |Count(count)| -count));
        let mut copied = in_place.clone();
        in_place.cmap(update_count);
        in_place.cmap(update_or_add_count);
        copied.cmap_with(|_, row| update_count(row));
        copied.cmap_with(|_, row| update_or_add_count(row));
        prop_assert_eq!(contents(&in_place), contents(&copied));
    }

    #[test]
    fn every_call_from_cmap_with_sees_the_world_as_it_was_before_the_first(mut world in worlds()) {
        let total = |world: &World| world.iter().map(|Count(count)| count).sum::<i64>();
        let before = total(&world);
        let entities = world.len();
        world.cmap_with(|world, _: Entity| Count(total(world)));
        prop_assert_eq!(world.collect(|Count(count)| Some(count)), vec![before; entities]);
    }

    #[test]
    fn despawning_by_a_condition_keeps_the_order_of_the_rest(mut world in worlds()) {
        let odd = world.collect(|(entity, Count(count)): (Entity, _)| (count % 2 == 1).then_some(entity));
        world.despawn_if(|Count(count)| count % 2 == 0);
        prop_assert_eq!(world.collect(|(entity, _): (Entity, Count)| Some(entity)), odd);
    }

    #[test]
    fn fold_draw_and_columns_mut_visit_entities_in_the_same_order_as_collect(mut world in worlds()) {
        let draw = |picture: &mut Picture, count| picture.fill(Rect::new(count as f32, 0.0, 1.0, 1.0), Color::WHITE);
        let counts = world.collect(|(Count(count), Name(_))| Some(count));
        let mut expected = Picture::default();
        for &count in &counts {
            draw(&mut expected, count);
        }
        let drawn = world.fold_draw(Picture::default(), |picture, (Count(count), Name(_))| draw(picture, count));
        prop_assert_eq!(drawn, expected);
        let columns = world.columns_mut::<Count, Name>().flat_map(|(counts, _)| counts.iter().map(|count| count.0));
        prop_assert_eq!(columns.collect::<Vec<_>>(), counts);
    }
}

#[test]
fn a_handle_that_was_spawned_in_a_clone_matches_nothing_in_the_original_world() {
    let mut world = World::default();
    let first = world.spawn(Count(1));
    world.spawn(Count(2));
    world.despawn(first);
    let from_clone = world.clone().spawn(Count(3));
    assert_eq!(world.get::<Count>(from_clone), None);
    assert!(!world.despawn(from_clone));
}

#[test]
fn the_later_of_two_components_of_one_type_in_a_bundle_is_stored() {
    let mut world = World::default();
    let entity = world.spawn((Count(1), Count(2)));
    assert_eq!(world.get(entity), Some(Count(2)));
    world.cmap(|Count(count)| (Count(0), Count(count + 1)));
    assert_eq!(std::thread::spawn(move || world.get(entity)).join().unwrap(), Some(Count(3)));
}
