//! The repository and commit that a log built, and the addresses of its files. Nothing is fetched.

mod copies;
mod linker;
mod paths;
mod value;

pub use copies::WorkingCopies;
pub use linker::Linker;
pub use value::Checkout;
