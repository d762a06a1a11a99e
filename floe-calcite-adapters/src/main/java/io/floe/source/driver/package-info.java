/** What ODBC and JDBC sources share: connections, metadata, cancelling and errors. */
@NullMarked
package io.floe.source.driver;

import org.jspecify.annotations.NullMarked;
