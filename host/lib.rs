//! Browsentic lets an AI agent use a person's own browser. This library exists for the `browsentic` binary alone.

mod commands;
mod documents;
mod driver;
#[path = "../install/mod.rs"]
mod install;
mod markdown;
mod protocol;
mod runners;
mod store;
mod tools;

pub use commands::main;
