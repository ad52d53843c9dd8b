"""The pool of servers, the operations and the after-edit report."""
