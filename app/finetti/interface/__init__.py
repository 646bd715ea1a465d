"""What `import finetti` offers. The command is built on it."""
