//! Launchpad's builders, which run sbuild between steps of their own.

use crate::rules::{Format, line};

pub static FORMAT: Format = Format {
    name: "launchpad",
    rules: &[
        line(
            r"RUN: \S+/in-target (?<name>scan-for-processes|umount-chroot|remove-build)",
            "RUN: /usr/share/launchpad-buildd/bin/in-target remove-build",
        )
        .opens(&["$name"])
        .aside(),
        line(
            r"RUN: \S+/in-target (?<name>[\w-]+)",
            "RUN: /usr/share/launchpad-buildd/bin/in-target mount-chroot --arch=amd64",
        )
        .opens(&["$name"]),
        line(
            r"RUN: /usr/share/launchpad-buildd/\S*/(?<name>[\w-]+)",
            "RUN: /usr/share/launchpad-buildd/bin/sbuild-package PACKAGEBUILD-1",
        )
        .opens(&["$name"]),
    ],
    ..Format::BUILDER
};
