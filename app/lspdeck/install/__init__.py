"""Install checks and managed installs."""
