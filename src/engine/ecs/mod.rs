//! A small entity-component store, for large crowds of simple things such as sparks, dust and boids.
//!
//! A [`World`] is a plain value, so a model that holds one can be cloned and rewound. A *system* is a pure function
//! from some of an entity's components to new ones. It runs on every entity that has the components that it takes.
//!
//! ```
//! use boxhop::engine::ecs::{Component, World};
//!
//! #[derive(Clone, Debug, PartialEq)]
//! struct Height(i32);
//! #[derive(Clone)]
//! struct Falling(i32);
//! impl Component for Height {}
//! impl Component for Falling {}
//!
//! let mut world = World::default();
//! let cloud = world.spawn(Height(9));
//! world.spawn((Height(5), Falling(2)));
//! world.spawn((Height(1), Falling(2)));
//! let before = world.clone();
//!
//! world.cmap(|(Height(height), Falling(speed))| Height(height - speed));
//! world.despawn_if(|Height(height)| height < 0);
//!
//! assert_eq!(world.collect(|Height(height)| Some(height)), [9, 3]);
//! assert_eq!(world.get(cloud), Some(Height(9)));
//! assert_eq!(before.len(), 3);
//! ```

mod entity;
mod query;
mod table;
mod world;

pub use entity::Entity;
pub use query::{Bundle, Query};
pub use world::World;

/// A type of data that an entity can hold one value of. Systems are given clones of components, so keep them small.
pub trait Component: Clone + Send + Sync + 'static {}
