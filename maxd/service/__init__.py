"""The D-Bus interfaces: who may call, what the arguments must be like, and who is told what.

Each interface is a class with a method for each D-Bus method. The method checks its arguments, and then gives one
command to a part of the daemon. One that has to wait returns a coroutine, and its reply comes when that is done.
"""
