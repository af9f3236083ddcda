//! The sample project's generated Rust. Here it is compiled with warnings denied, and rustdoc
//! would run any code that a description smuggled into it.

#![deny(warnings)]

include!(concat!(env!("OUT_DIR"), "/sample.rs"));
