import{H as e,T as d,Y as l,bn as r,c,gn as a,m,o,un as i}from"./Switches-BT9BFXAH.js";import{n}from"./Chart-V2FuR3J4.js";import{n as u,t}from"./Days-Ba44vRm4.js";import{t as f}from"./Sheet-BP1yUiDg.js";var p=i(),s=e(`
  query SiteSales($from: Date!, $to: Date!, $after: String, $withDays: Boolean = true) {
    sales(from: $from, to: $to) @include(if: $withDays) { ...Day }
    salesByShop(from: $from, to: $to, first: 50, after: $after) {
      edges { cursor node { paid refunded redeemed shop { id name closed } } }
      pageInfo { ...More }
    }
  }
`);function h(){let e=u(),i=m(s,e),h={...i,fetchAfter:e=>i.fetchAfter(e,{withDays:!1})};return p.jsxs(p.Fragment,{children:[p.jsx(o,{children:a(`Sales`)}),p.jsx(t,{}),p.jsx(c,{screen:h,children:({sales:c,salesByShop:m})=>p.jsxs(p.Fragment,{children:[p.jsx(n,{days:c??[]}),p.jsx(l,{order:2,children:a(`By shop`)}),p.jsx(f,{name:a(`By shop`),screen:h,of:m,empty:a(`No money moved on these days.`),columns:[{title:a(`Shop`),kind:`line`,cell:({shop:d})=>p.jsxs(r,{className:`link`,to:`/shops/${d.id}/sales?from=${e.from}&to=${e.to}`,children:[d.name,` `,d.closed&&`(${a(`Closed for good`)})`]})},{title:a(`Paid`),kind:`figure`,cell:({paid:e})=>d(e)},{title:a(`Redeemed`),kind:`figure`,cell:({redeemed:e})=>d(e)},{title:a(`Refunded`),kind:`figure`,cell:({refunded:e})=>d(e)}]})]})})]})}export{h as default};