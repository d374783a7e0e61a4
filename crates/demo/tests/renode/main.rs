//! The firmware that runs in Renode.

mod judge;
mod radio;
mod seeding;
