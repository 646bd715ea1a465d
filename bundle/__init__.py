"""What `build.spec` needs to make the executable."""
