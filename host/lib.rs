//! Browsentic lets an AI agent use a person's own browser. This library exists for the `browsentic` binary alone.

mod commands;
#[path = "../install/mod.rs"]
mod install;
mod protocol;
mod store;
mod tools;

pub use commands::main;
