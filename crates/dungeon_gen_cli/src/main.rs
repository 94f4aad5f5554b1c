//! Cmd.
fn main(){}
